"""Every example graph runs, draws its picture and is shown in the gallery."""
import numpy as np
import pytest
from PIL import Image

from project import ROOT


@pytest.mark.parametrize("graph", sorted((ROOT / "graphs").glob("*.xml")), ids=lambda graph: graph.stem)
def test_an_example_draws_the_picture_that_the_gallery_shows(project, graph):
    project.call("run", graph, "-o", "out", "--samples", 97)
    assert np.asarray(Image.open(project.out / f"{graph.stem}.png").convert("L")).std() > 8
    assert f"(images/{graph.stem}.jpg)" in (ROOT / "docs/gallery.md").read_text()
    assert (ROOT / f"docs/images/{graph.stem}.jpg").exists()
