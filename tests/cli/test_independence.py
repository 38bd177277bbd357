"""Nothing depends on the order of things, or on things that are far away. Each node that takes geometry gets three things in
the west, then the same in another order, and then those behind two strangers in the east."""
import json

import numpy as np
import pytest

SIZE, SAMPLES, WEST = 2048, 129, 1200
GROUND = '<perlin id="g" wavelength="900" amplitude="20" offset="100" octaves="3"/>'
SHAPE = '<shape id="k" height="9" size="200" samples="17" x="100" y="100" origin="0 0"/>'
RASTER, TABLE = '<write in="it" file="it.r32"/>', '<write in="it" file="it.csv"/>'
USES = [("rivers", '<meander id="it" in="m" ground="g" max-cut="30"/>' + TABLE),
        ("rivers", '<bezier-smooth id="it" in="m" ground="g"/>' + TABLE),
        ("rivers", '<waterfalls id="it" in="m" min-drop="1" min-slope="1"/>' + TABLE),
        ("rivers", '<carve id="it" in="g" paths="m"/>' + RASTER),
        ("lines", '<carve id="it" in="g" paths="m" mode="grade"/>' + RASTER),
        *(("crossing", f'<sculpt id="it" in="g" paths="m" falloff="150" {how}/>' + RASTER)
          for how in ("", 'mode="raise"', 'mode="flatten"', 'mode="raise" side="left"')),
        ("lines", '<distance id="it" in="m" limit="150"/>' + RASTER),
        ("lines", '<sample id="it" in="m" from="g" name="z"/>' + TABLE),
        ("crossing", '<scatter id="it" in="g" along="m" spacing="30" offset="20" sizes="1 3"/>' + TABLE),
        ("lines", '<scatter id="it" in="g" avoid="m" spacing="40" clearance="20"/>' + TABLE),
        ("points", '<sculpt id="it" in="g" paths="m" mode="lower" falloff="300"/>' + RASTER),
        ("points", '<crater id="it" in="g" at="m" radius="50"/>' + RASTER),
        ("points", '<volcano id="it" in="g" at="m" radius="200"/>' + RASTER),
        ("points", SHAPE + '<stamp id="it" in="g" shape="k" at="m" op="max"/>' + RASTER),
        ("points", '<lakes id="it" in="g" at="m" radius="90"/>' + RASTER),
        ("points", '<expr id="v" formula="100 + y / 999 + 200 * (abs(x - 1300) &lt; 50)"/><lakes id="l" in="v" at="m" level="110"/>'
                   '<write in="l.depth" file="it.r32"/>')]
# These only pass on, test or show what they get. A network joins all its places, and has a test of its own.
OTHERS = {"merge", "write", "export", "preview", "assert", "route"}


def thing(kind, random, number, west):
    if kind == "points":
        return f'<place id="t{number}" points="{west + random.uniform(0, 200)} {random.uniform(300, 700) + 500 * (number % 2)}"/>'
    x = west + (random.uniform(0, 250, 4) if kind == "crossing" else 130 * (number % 3) + random.uniform(0, 40, 4))
    points = " ".join(f"{east} {south}" for east, south in zip(x, np.linspace(200, 1800, 4) + random.uniform(-99, 99, 4)))
    top = random.uniform(130, 190)
    z = f'z="{top} {top - 9} {top - 30} {top - 40}"' * (kind != "lines")
    return f'<path id="t{number}" points="{points}" {z} width="12" downhill="{str(kind == "rivers").lower()}"/>'


def merged(order):
    return (f'<merge id="m1" a="t{order[0]}" b="t{order[1]}"/>' +
            "".join(f'<merge id="m{k}" a="m{k - 1}" b="t{order[k]}"/>' for k in range(2, len(order) - 1)) +
            f'<merge id="m" a="m{len(order) - 2}" b="t{order[-1]}"/>')


def western_part(project, nodes):
    project.run(nodes, size=SIZE, samples=SAMPLES)
    if "it.r32" in nodes:
        return project.floats("it.r32", SAMPLES)[:, :WEST * (SAMPLES - 1) // SIZE].tolist()
    # "path" and "river" are numbers in the list, and so must change with it.
    return sorted(sorted(item for item in row.items() if item[0] not in ("path", "river"))
                  for row in project.rows("it.csv") if float(row["x"]) < WEST)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind, use", USES, ids=lambda text: text[:24])
def test_neither_order_nor_strangers_change_a_thing(project, kind, use, seed):
    random = np.random.default_rng(seed)
    things = GROUND + "".join(thing(kind, random, number, 400 if number < 3 else 1650) for number in range(5))
    alone = western_part(project, things + merged([0, 1, 2]) + use)
    assert len(np.unique(np.array(alone))) > 1
    for order in ([2, 0, 1], [4, 1, 3, 2, 0]):
        again = western_part(project, things + merged(order) + use)
        # Volcanoes that overlap are added in the order of the list, which only rounding can tell.
        assert np.allclose(again, alone, rtol=1e-6) if "volcano" in use else np.array_equal(again, alone), order


def test_every_node_that_takes_geometry_is_tried(project):
    takers = {node["name"] for node in json.loads(project.call("nodes", "--json").stdout)
              if any(row["role"] == "input" and {"paths", "points"} & set(row["types"]) for row in node["attributes"])}
    assert {name for name in takers - OTHERS if not any(f"<{name} " in use for _, use in USES)} == set()


def test_a_network_is_the_same_in_any_order_of_its_places(project):
    def network(places):
        project.run(GROUND + f'<place id="p" points="{" ".join(places)}"/><route id="it" in="g" places="p"/>' + TABLE)
        return project.files()
    places = ["200 200", "800 200", "800 800", "200 800", "500 500"]
    assert network(places) == network(places[::-1])


def test_a_new_peak_moves_no_river_elsewhere(project):
    def western_rivers(peak):
        project.run(f"""<expr id="g" formula="150 - 0.5 * min(hypot(x - 480, y - 1024), hypot(x - 1570, y - 1024))
            + {peak} * smoothstep(200, 0, hypot(x - 1570, y - 1024))"/><voronoi id="v" in="g" cell="50"/>
            <river id="it" in="v" cells="v.cells" count="99" width="5" clearance="30"/>""" + TABLE, size=SIZE)
        return sorted(line.tolist() for line in project.lines("it.csv") if line[0, 0] < 1024)
    assert western_rivers(0) == western_rivers(900) != []


@pytest.mark.parametrize("engine", ["unreal", "unity", "godot"])
def test_ids_follow_from_places_and_reach_every_file_exactly(project, engine):
    def ids(density):
        project.run(GROUND + f"""<expr id="d" formula="{density}"/><scatter id="it" in="g" spacing="30" density="d"/>{TABLE}
            <write in="it" file="it.geojson"/><export in="g" points="it" engine="{engine}"/>
            <read-points id="again" file="kept.csv"/><write in="again" file="again.csv"/>""",
                    size=1008, samples=127 if engine == "unreal" else 513)
        written = [row["id"] for row in project.rows("it.csv")]
        assert all(len(name) == 15 and name.isdigit() for name in written) and len(set(written)) == len(written)
        assert written == [row["id"] for row in project.rows(f"{engine}/points.csv")]
        assert written == [str(feature["properties"]["id"]) for feature in project.json("it.geojson")["features"]]
        return {row["id"]: (row["x"], row["y"]) for row in project.rows("it.csv")}
    (project.folder / "kept.csv").write_text("x,y,id\n1,2,999999999999999\n")
    assert ids("x > 500").items() < ids("1").items() and project.rows("again.csv")[0]["id"] == "999999999999999"


def test_an_export_gives_ids_to_points_that_have_none(project):
    def ids(points):
        project.run(GROUND + f'<place id="p" points="{points}"/><export in="g" points="p" engine="unity"/>')
        return [row["id"] for row in project.rows("unity/points.csv")]
    first, second = ids("10 20 30 40")
    assert first != second and ids("5 5 30 40 10 20")[1:] == [second, first]
