"""expr and merge past their lettered inputs, and sub-graphs that keep their nodes' patterns."""
import numpy as np
import pytest


def test_expr_takes_any_number_of_inputs(project):
    maps = "".join(f'<expr id="m{k}" formula="x + {k}"/>' for k in range(70))
    named = "".join(f'<with name="v{k}" from="m{k}"/>' for k in range(70))
    formula = " + ".join(f"{k} * v{k}" for k in reversed(range(70))) + " + d * half + y - v3"
    got = project.raster(f'{maps}<expr id="it" d="m2" formula="{formula}">{named}<with name="half" from="0.5"/></expr>', samples=9)
    x = np.arange(9) * 128
    assert np.array_equal(got, sum(k * (x + k) for k in range(70)) + (x + 2) / 2 + x[:, None] - (x + 3))


def test_named_inputs_choose_the_grid_and_kind_as_lettered_ones_do(project):
    nodes = ('<expr id="coarse" samples="9" formula="1" as="mask"/><expr id="fine" formula="0" as="mask"/>'
             '<expr id="it" formula="p * (1 - q)"><with name="p" from="coarse"/><with name="q" from="fine"/></expr>')
    assert project.raster(nodes).shape == (129, 129)
    assert "is a mask" in project.error(nodes + '<erode id="e" in="it"/>')


@pytest.mark.parametrize("name", ["a", "x", "pi", "two words", "1", "(v)", "", "twin"])
def test_a_name_must_be_free(project, name):
    inputs = f'<with name="twin" from="1"/><with name="{name}" from="2"/>'
    assert "cannot be named" in project.error(f'<expr id="it" formula="1">{inputs}</expr>')


@pytest.mark.parametrize("lettered", ["", 'a="p0" c="p0"'])
def test_merge_takes_any_number_of_inputs(project, lettered):
    places = "".join(f'<place id="p{k}" points="{k + 1} 5"/>' for k in range(9))
    further = "".join(f'<with from="p{k}"/>' for k in range(9))
    project.run(f'{places}<merge id="m" {lettered}>{further}</merge><write in="m" file="m.csv"/>')
    assert [int(row["x"]) for row in project.rows("m.csv")] == [1] * lettered.count("=") + list(range(1, 10))


def test_merged_points_get_the_ids_that_they_lack(project):
    project.run('<expr id="g" formula="0"/><scatter id="s" in="g" spacing="200"/>'
                '<place id="p" points="1 5 9 9"/><merge id="m" a="s" b="p"/><write in="m" file="m.csv"/>')
    ids = [row["id"] for row in project.rows("m.csv")]
    assert len(set(ids)) == len(ids) > 2 and {len(one) for one in ids} == {15}


def test_merge_names_the_input_that_does_not_fit(project):
    nodes = '<place id="p" points="1 5"/><path id="q" points="1 1 9 9"/>'
    assert "<with> 2 gives paths" in project.error(nodes + '<merge id="m" a="p"><with from="p"/><with from="q"/></merge>')
    assert "nothing to merge" in project.error('<merge id="m"/>')


def test_a_use_may_inherit_its_seed(project):
    noise = '<perlin id="it" wavelength="300" seed="4"/>'
    project.save(noise + '<output name="out" from="it"/>', "inner.xml")
    project.save('<use id="it" graph="inner.xml" seed="inherit"/><output name="out" from="it"/>', "outer.xml")
    plain = project.raster(noise)
    assert np.array_equal(project.raster('<use id="it" graph="outer.xml" seed="inherit"/>'), plain)
    assert not np.array_equal(project.raster('<use id="it" graph="outer.xml"/>'), plain)
