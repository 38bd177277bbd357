"""Rivers that follow the rain, and beds that look worn."""
import numpy as np
import pytest

from rivers import distance_to, steps_of

Y, X = np.mgrid[:257, :257] * 2.0
WORLD = {"size": 512, "samples": 257}
ROOF = '<expr id="g" formula="300 - abs(x - 4096) / 20 + abs(y - 2048 * floor(y / 2048) - 1024) / 10"/>'


def flowing(project, options, more=""):
    project.run(f'{ROOF}{more}<river id="r" in="g" {options}/><write in="r" file="r.csv"/>', size=8192, samples=257)
    return project.lines("r.csv"), np.array([float(row["discharge"]) for row in project.rows("r.csv")])


def test_a_rivers_width_follows_its_discharge_and_that_its_land(project):
    lines, discharges = flowing(project, 'catchment="1"')
    a_km2 = 1e6 * 0.4 / 31557600
    assert np.allclose(np.vstack(lines)[:, 3], 25 * np.sqrt(discharges)) and len(lines) == 8
    basin = 4.096 * 2.048 - 1.024 ** 2  # its corners drain straight to the edge
    assert discharges.max() == pytest.approx(basin * a_km2, rel=0.03) and discharges.min() == pytest.approx(a_km2, rel=0.2)
    assert all((np.diff(line[:, 3]) >= 0).all() and abs(line[0, 0] - 4096) > 400 for line in lines)


def test_dry_land_has_fewer_and_narrower_rivers(project):
    lines, _ = flowing(project, 'catchment="1" rain="rain" width="30"', '<expr id="rain" formula="if(x > 4096, 0.25, 1)"/>')
    wet, dry = ([line for line in lines if (line[-1, 0] > 4096) == is_dry] for is_dry in (False, True))
    assert sum(steps_of(line).sum() for line in wet) > 1.5 * sum(steps_of(line).sum() for line in dry)
    assert [max(line[-1, 3] for line in side) for side in (wet, dry)] == pytest.approx([30, 15], rel=0.03)


def test_rain_needs_the_flow_route_and_a_desert_says_so(project):
    assert 'route="flow"' in project.error('<voronoi id="v"/><river id="r" in="v" cells="v.cells" rain="1"/><write in="r" file="r.csv"/>')
    assert '"catchment"' in project.run(f'{ROOF}<river id="r" in="g" rain="0"/><write in="r" file="r.csv"/>').stderr


def test_a_river_does_not_loop_through_a_ridge(project):
    project.run("""<expr id="g" formula="(4096 - y) / 500 + 60 * (abs(y - 2000) &lt; 600)"/>
        <path id="p" in="g" points="2048 48 2048 4048" width="20" downhill="true"/>
        <meander id="m" in="p" ground="g"/><write in="m" file="m.csv"/>""", size=4096, samples=257)
    (line,) = project.lines("m.csv")
    assert (line[abs(line[:, 1] - 2000) < 550, 0] == 2048).all() and abs(line[line[:, 1] > 2700, 0] - 2048).max() > 40


def gorge(project, options, **world):
    return project.raster(f"""<expr id="g" formula="100"/><path id="p" points="0 130 380 256 0 382" z="40" width="10" downhill="true"/>
        <carve id="it" in="g" paths="p" {options}/><write in="p" file="p.csv"/>""", **WORLD, **world)


@pytest.mark.parametrize("seed, banks", enumerate(["", 'bank="110"', 'angle="25"']))
def test_worn_banks_vary_and_have_no_crease(project, seed, banks):
    ruled, worn = gorge(project, f'roughness="0" {banks}'), gorge(project, banks, seed=seed)
    out = distance_to(project.lines("p.csv")[0], X, Y) - 5
    assert np.array_equal(ruled[out < 4], worn[out < 4]) and worn.max() == 100 and worn[out > 4].min() > 38.75
    assert 1 < (worn - ruled)[(out > 25) & (out < 50)].std() < 12
    crest = (out[128] > 25) & (out[128] < 50) & (X[128] < 380)
    ruled_bend, worn_bend = (-np.diff(land[127:130, crest], 2, axis=0).mean() for land in (ruled, worn))
    assert worn_bend < 0.35 * ruled_bend


@pytest.mark.parametrize("seed", range(2))
def test_a_plain_gets_terraces_above_its_water_and_washes_where_it_is_dry(project, seed):
    def lowering(options):
        return 100 - project.raster(f"""<expr id="g" formula="100"/><path id="p" in="g" points="0 256 512 256" width="18" downhill="true"/>
            <carve id="it" in="g" paths="p" depth="5" fill="0.2" {options}/>""", seed=seed, **WORLD)
    wet, dry, out = lowering('floodplain="10"'), lowering('floodplain="10" rain="0"'), abs(Y - 256) - 9
    plain = out > 12
    assert not lowering("")[plain].any() and not wet[out > 200].any() and max(wet[plain].max(), dry[plain].max()) < 4
    assert all(np.isclose(wet[plain], step * 0.3 * 4, atol=0.01).mean() > 0.02 for step in (1, 2))
    old_channels, washes = (((np.diff(land, 2, axis=0) < -0.05) & plain[1:-1]).sum() for land in (wet, dry))
    assert washes > 1.3 * old_channels


def test_worn_beds_have_the_same_bits_in_any_block(project):
    project.assert_same_bits("""<perlin id="g" wavelength="700" amplitude="25" offset="60"/><river id="r" in="g" width="20" count="4"/>
        <meander id="m" in="r" ground="g"/><carve id="it" in="g" paths="m"/><write in="it" file="it.r32"/>""", samples=513)


def test_a_cut_in_the_middle_of_one_long_segment_is_worn(project):
    nodes = """<expr id="g" formula="100 + 50 * smoothstep(130, 60, abs(x - 256))"/>
        <path id="p" in="g" points="0 256 512 256" width="10" downhill="true"/><carve id="it" in="g" paths="p"/>"""
    assert project.raster(nodes, **WORLD)[100:110, 105:150].std(axis=1).min() > 0.5


def test_bars_narrow_a_natural_river_here_and_there(project):
    (project.folder / "r.csv").write_text("path,x,y,z,width,discharge,downhill\n" + "".join(
        f"0,{x},{256 + 3 * (x // 16 % 2)},{10 - x / 1000},30,1.4,1\n" for x in range(0, 1025, 16)))
    nodes = '<expr id="g" formula="10"/><read-paths id="r" file="r.csv"/><carve id="c" in="g" paths="r" roughness="%s"/>'
    worn, ruled = (2 * project.raster(nodes % roughness, "c.wet", samples=513).sum(axis=0) for roughness in (0.5, 0))
    assert np.ptp(ruled) < 2 and 4 < np.ptp(worn) < 13 and (worn < ruled + 0.1).all()
