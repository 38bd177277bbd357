"""Lines, dug lakes and rules in endless and vast worlds."""
import numpy as np
import pytest

from rivers import plan_areas

HILLS = '<perlin id="g" wavelength="3000" amplitude="30" offset="100" octaves="3"/>'
LAKES = HILLS + '<scatter id="s" spacing="150"/><lakes id="it" in="g" at="s" radius="30"/>'


def test_chunks_of_dug_lakes_are_parts_of_one_world(project):
    def lakes(size, samples, x):
        nodes = LAKES + '<write in="it.water" file="w.obj"/>'
        return project.raster(nodes, margin="auto", size=size, samples=samples, origin=f"{x} 0"), plan_areas(*project.mesh("w.obj")).sum()
    whole, area = lakes(1024, "257 129", -512)
    (west, west_area), (east, east_area) = lakes(512, 129, -512), lakes(512, 129, 0)
    assert np.array_equal(whole[:, :129], west) and np.array_equal(whole[:, 128:], east)
    assert area > 20000 and west_area + east_area == pytest.approx(area)


def test_endless_chains_of_lakes_are_refused(project):
    assert "chain" in project.error(LAKES.replace('"30"/>', '"200"/>') + '<write in="it" file="a.r32"/>', expect=1, margin="auto")


def test_a_long_river_is_one_line_in_every_chunk(project):
    nodes = HILLS + ('<path id="p" in="g" points="-300000 100 300000 150" downhill="true"/>'
                     '<bezier-smooth id="c" in="p" ground="g" step="50"/><write in="c" file="c.csv"/>')
    parts = []
    for x in (6, 262):
        project.run(nodes, margin="auto", size=256, origin=f"{x} 0")
        parts += project.lines("c.csv")
    assert sorted(part[:, 0].min() for part in parts) == [6, 262]
    assert np.allclose(*(part[part[:, 0] == 262] for part in parts))


@pytest.mark.parametrize("x, status", [(0, 0), (1024, 1), (2048, 0)])
def test_a_rule_judges_its_own_chunk(project, x, status):
    project.run('<expr id="g" formula="1000 - x"/><place id="s" points="500 500 1500 500"/><assert in="g" at="s" test="min > 0"/>',
                expect=status, margin="auto", origin=f"{x} 0")


@pytest.mark.parametrize("rule, words", [
    ('at="none" test="min > 5"', "no places"), ('where="0" test="not (max > 5)"', "no places"),
    ('at="none" test="count &lt; 3 and min > 5"', "nothing"),
    ('at="far" test="min > 5"', "off the map"), ('at="none" test="count == 0 or min > 5"', None)])
def test_a_rule_over_no_places_passes_only_if_it_says_so(project, rule, words):
    nodes = HILLS + f'<scatter id="none" count="0"/><place id="far" points="5000 0"/><assert in="g" {rule}/>'
    assert (words or "") in project.run(nodes, expect=1 if words else 0).stderr
