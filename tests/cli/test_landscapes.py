"""The installed landscapes fill any world with ground and cover."""
import numpy as np
import pytest

from project import ROOT

LANDSCAPES = pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "graphs/lib").glob("landscape-*.xml")))


@LANDSCAPES
@pytest.mark.parametrize("size, samples, relief", [(1024, "257 129", 150), (6000, "201", 900)])
def test_a_landscape_has_its_relief_and_a_varied_cover(project, name, size, samples, relief):
    nodes = f'<use id="it" graph="{name}" relief="{relief}" base="500"/><write in="it.cover" file="cover-%n.r32"/>'
    land = project.raster(nodes, size=size, samples=samples, origin="-70000 3000")
    assert land.shape[1] == int(samples.split()[0]) and land.shape[0] == int(samples.split()[-1])
    assert 0.7 < np.ptp(land) / relief < 1.35 and abs(land.min() - 500) < 0.25 * relief
    cover = [project.floats(path.name, land.shape[1]) for path in project.out.glob("cover-*")]
    assert np.allclose(sum(cover), 1, atol=1e-5) and sum(layer.mean() > 0.02 for layer in cover) >= 2


@LANDSCAPES
def test_a_preview_is_the_same_place(project, name):
    small, large = (project.raster(f'<use id="it" graph="{name}"/>', size=3072, samples=samples) for samples in (129, 257))
    assert np.corrcoef(small.ravel(), large[::2, ::2].ravel())[0, 1] > 0.97


@LANDSCAPES
def test_a_landscape_takes_on_the_shapes_that_it_is_given(project, name):
    land = project.raster(f'<shape id="dome" type="dome" height="900"/><use id="it" graph="{name}" in="dome" relief="150"/>', size=4096)
    assert land[54:75, 54:75].mean() > land[::128, ::128].mean() + 500


@LANDSCAPES
@pytest.mark.parametrize("size", [64, 2.56e6])
def test_a_landscape_needs_no_whole_map(project, name, size):
    nodes = f'<use id="it" graph="{name}"/><write in="it" file="a.r32"/><write in="it.cover" file="cover-%n.r32"/>'
    project.call("check", project.save(nodes, size=size, samples=257, margin="auto"))


def test_an_endless_uplift_has_its_relief_whatever_the_chunks(project):
    large, small = (project.raster('<use id="it" graph="uplift.xml" relief="700"/>', size=size, samples=samples, margin="auto")
                    for size, samples in ((256000, 257), (32000, 33)))
    assert np.allclose(large[:33, :33], small, atol=0.01)
    assert np.percentile(large, [0.5, 99.5]) == pytest.approx([0, 700], abs=80)


def test_a_coarse_grid_is_the_same_for_all_chunks(project):
    nodes = '<perlin id="n" wavelength="90"/><resample id="coarse" in="n" spacing="37"/><resample id="it" in="coarse"/>'
    west, east = (project.raster(nodes, size=256, origin=f"{x} -100", margin="auto") for x in (1000, 1256))
    assert np.array_equal(west[:, -1], east[:, 0])


@pytest.mark.parametrize("share", [0, 0.3, 0.7, 1])
def test_vegetation_covers_its_share_below_the_tree_line(project, share):
    nodes = f"""<perlin id="n" wavelength="1500" amplitude="250" octaves="3"/><expr id="ground" a="n" formula="a + 2000 * (x > 6144)"/>
        <use id="it" graph="vegetation.xml" in="ground" share="{share}" tree_line="1000"/>"""
    woods = project.raster(nodes, size=8192)
    assert woods[:, :90].mean() == pytest.approx(share, abs=0.15) and woods[:, 100:].max() == 0
