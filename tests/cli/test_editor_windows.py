"""The windows that the editor's viewer reads."""
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from test_editor import editing

FINITE = '<world size="1024" samples="513"/>'
ENDLESS = '<world size="512" samples="257" margin="auto"/>'
RAMP = '<expr id="ramp" formula="x + 3 * y"/>'


def read(server, nodes, port, x, y, spacing, side=9, turn=""):
    reply = server.call("read", f'<graph version="2">{nodes}</graph>'.encode(), lane="fine", turn=turn, port=port,
                        setup={"file": str(server.folder / "graph.xml")},
                        grid={"x": x, "y": y, "spacing": spacing, "width": side, "height": side})
    assert "error" not in reply, reply
    return reply


def arrays_of(reply):
    values = np.frombuffer(reply["bytes"], "f4")
    names, lengths = zip(*reply["arrays"])
    return dict(zip(names, np.split(values, np.cumsum(lengths))))


def test_a_window_is_of_the_ports_last_level_that_is_as_fine(project):
    with editing(project) as server:
        for world, x, y, wanted, spacing in ((FINITE, 64, 128, 2, 2), (FINITE, 65, 127, 24, 16), (FINITE, 10, 10, 0.5, 2),
                                             (ENDLESS, -2 ** 20, 2 ** 21, 1024, 1024)):
            reply = read(server, world + RAMP, "ramp", x, y, wanted)
            grid = reply["grid"]
            xs, ys = (grid[axis] + spacing * np.arange(grid[count]) for axis, count in (("x", "width"), ("y", "height")))
            assert grid["spacing"] == spacing
            assert xs[0] <= x < xs[1] and xs[-2] < x + 8 * wanted <= xs[-1] and ys[0] <= y < ys[1]
            assert np.array_equal(np.frombuffer(reply["bytes"], "f4"), (xs + 3 * ys[:, None]).ravel())


def test_points_come_by_window_with_their_kinds_and_sizes(project):
    nodes = ENDLESS + '<scatter id="s" spacing="20"><kind name="pine" sizes="2 3"/><kind name="rock" sizes="5 6"/></scatter>'
    with editing(project) as server:
        reply = read(server, nodes, "s", 9000, -7000, 2, side=129)
        cells = read(server, ENDLESS + RAMP + '<voronoi id="v" in="ramp" cell="90"/>', "v.cells", 5120, 0, 2, side=65)
    found = arrays_of(reply)
    across = found["positions"].reshape(-1, 3)[:, ::2]
    kinds = np.array(reply["names"])[found["kinds"].view("u4")]
    assert len(across) > 50 and across.min() >= 0 and across.max() < 256
    assert np.array_equal(kinds == "rock", found["size"] > 4) and set(kinds) == {"pine", "rock"}
    assert len(arrays_of(cells)["ends"]) > 0


def test_the_reads_of_one_turn_do_not_stop_each_other(project):
    nodes = ENDLESS + '<perlin id="n" octaves="12"/>'
    with editing(project) as server, ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda i: read(server, nodes, "n", 512 * i, 0, 2, 513, "one")["bytes"], range(8)))
        assert together == [read(server, nodes, "n", 512 * i, 0, 2, 513)["bytes"] for i in range(8)]
