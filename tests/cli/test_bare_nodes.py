"""Nodes as an editor first writes them."""
import pytest

HILLS = '<perlin id="hills" wavelength="500" amplitude="60" offset="80"/><voronoi id="v" in="hills" cell="64"/>'


@pytest.mark.parametrize("given, route", [("", "flow"), ('cells="v.cells"', "centers")])
def test_a_river_chooses_its_route_by_its_inputs(project, given, route):
    project.run(f'{HILLS}<river id="bare" in="hills" {given}/><write in="bare" file="bare.csv"/>'
                f'<river id="told" in="hills" {given} route="{route}"/><write in="told" file="told.csv"/>')
    bare, told = project.lines("bare.csv"), project.lines("told.csv")
    assert len(bare) > 0 and repr(bare) == repr(told)


def test_places_take_their_own_heights(project):
    project.run(f'{HILLS}<place id="p" in="hills" points="100 100 900 900" z="700 -5"/>'
                '<assert in="p" test="max == 700 and min == -5"/><write in="p" file="p.csv"/>')
