"""A track from elsewhere on Earth, laid on a map that is nowhere."""
import json

import numpy as np
import pytest


def read(project, places, attributes='center="500 400"', **options):
    line = {"type": "LineString", "coordinates": places}
    (project.folder / "ride.geojson").write_text(json.dumps(line))
    return project.run(f'<read-paths id="ride" in="7" file="ride.geojson" {attributes}/><write in="ride" file="ride.csv"/>', **options)


@pytest.mark.parametrize("west, east", [(10, 10.004), (179.998, -179.998)])
def test_it_lies_on_the_ground_at_its_true_size(project, west, east):
    read(project, [[west, 59.999, 2000], [east, 60.001, 2100]])
    found = [[float(row[name]) for name in "xyz"] for row in project.rows("ride.csv")]
    np.testing.assert_allclose(found, [[500 - 111.12, 400 + 111.12, 7], [500 + 111.12, 400 - 111.12, 7]], atol=1e-3)


def test_without_a_center_it_asks_for_one(project):
    assert '"center"' in read(project, [[10, 60], [10.1, 60]], "", expect=1).stderr
