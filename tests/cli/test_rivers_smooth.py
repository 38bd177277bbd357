"""bezier-smooth on crowds and on tracks that stand still, where every span is near every other."""
import hashlib

import numpy as np
import pytest


@pytest.mark.parametrize("paths, digits, width, digest", [
    (1, 2, 0, "3dd59a225836"), (1, 0, 8, "c39c72117d5a"), (6, 2, 0.3, "719a5d0eade5")])
def test_a_cluster_gets_the_curves_that_a_test_of_every_pair_gives(project, paths, digits, width, digest):
    steps = np.arange(150)
    places = 500 + np.transpose([steps**2 * 7919 % 2003, steps**3 * 104729 % 1999]) / 100
    np.savetxt(project.folder / "track.csv", np.c_[steps * paths // 150, places.round(digits)], f"%d,%.2f,%.2f,{width}",
               header="path,x,y,width", comments="")
    project.run('<read-paths id="p" file="track.csv"/><bezier-smooth id="s" in="p"/><write in="s" file="s.csv"/>')
    assert hashlib.sha256(np.concatenate(project.lines("s.csv")).tobytes()).hexdigest()[:12] == digest


@pytest.mark.parametrize("copies", [100, 400])
def test_only_a_crowd_stays_straight(project, copies):
    corners = [[(100, 100), (200, 100), (200, 200)]] * copies + [[(600, 100), (700, 100), (700, 200)]]
    (project.folder / "p.csv").write_text("path,x,y\n" + "".join(f"{k},{x},{y}\n" for k, line in enumerate(corners) for x, y in line))
    said = project.run('<read-paths id="p" file="p.csv"/><bezier-smooth id="s" in="p"/><write in="s" file="s.csv"/>').stderr
    *crowd, alone = (line[:, 1].min() < 99 for line in project.lines("s.csv"))
    assert alone and set(crowd) == {copies < 256} and ("hundreds of paths crowd" in said) == (copies > 256)
