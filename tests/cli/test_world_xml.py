"""world.xml as an island, and on an author's own land."""
import numpy as np

ISLE = '<use id="it" graph="world.xml" scale="16000" wind_from="270"/>'
SEA = {"sea-level": 0}


def test_an_island_has_a_wet_and_a_dry_side(project):
    more = ('<channel id="a" in="it.biomes" name="rainforest"/><channel id="b" in="it.biomes" name="forest"/>'
            '<combine id="woods" a="a" b="b"/><write in="woods" file="w.r32"/><write in="it.rain" file="r.r32"/>')
    land = project.raster(ISLE + more, size=16000, samples=65, **SEA) > 0
    assert 0.2 < land.mean() < 0.7 and not (land[[0, -1]].any() or land[:, [0, -1]].any())
    west, east = land & (np.arange(65) < 28), land & (np.arange(65) > 38)
    rain, woods = project.floats("r.r32", 65), project.floats("w.r32", 65)
    assert rain[west].mean() > 3 * rain[east].mean() and woods[west].mean() > 0.5 > 0.2 > woods[east].mean()


def test_an_authors_coast_and_range_stay_where_they_were_drawn(project):
    sketch = '<expr id="s" formula="1500 * exp(-((x - 25000) / 4000) ^ 2) + min((x - 10000) / 40, 150)"/>'
    land = project.raster(sketch + '<use id="it" graph="world.xml" in="s" scale="40000"/>', size=40000, samples=81, **SEA)
    assert (land[:, :18] < 0).all() and (land[:, 23:] > 0).mean() > 0.99
    assert abs(land.mean(axis=0).argmax() - 50) < 4 and land.max() > 1200


def test_nothing_is_planted_in_the_sea(project):
    nodes = ('<expr id="g" formula="x - 500"/><biomes id="b" temperature="10" rain="1.5"/>'
             '<use id="f" graph="flora.xml" in="g" biomes="b"/><write in="f" file="f.csv"/>')
    project.run(nodes, size=256, samples=33, **{"sea-level": -400})
    assert abs(min(float(row["z"]) for row in project.rows("f.csv")) + 400) < 8  # a sample
