"""preview: bridges, roadways and other solid meshes; and masks and measures in place of ground."""
import numpy as np
import pytest
from PIL import Image

RED = '<overlay in="{}" color="#f00"/>'
# A level sheet, 200 m by 100 m, around the middle of the map.
SHEET = '<expr id="level" formula="{z}" size="200" samples="21 11" origin="412 462"/><triangulate id="sheet" in="level"/>'
GORGE = """<expr id="gorge" formula="60 - 40 * exp(-((x - 512) / 60) ^ 2)"/><expr id="wet" as="mask" formula="abs(x - 512) &lt; 50"/>
<path id="way" points="100 512 900 512" width="16"/><carve id="land" in="gorge" paths="way" mode="grade" water="wet"/>"""


def picture(project, nodes, attributes, children=""):
    project.run(f'{nodes}<preview file="p.png" scale-bar="false" {attributes}>{children}</preview>')
    return np.asarray(Image.open(project.out / "p.png").convert("RGB"), float)


def red(pixels):
    return pixels[..., 0] > 2 * pixels[..., 1] + 20


@pytest.mark.parametrize("z, is_seen", [(50, True), (0, True), (-0.2, True), (-30, False)])
def test_a_map_shows_a_solid_where_it_lies_unless_it_is_buried(project, z, is_seen):
    seen = red(picture(project, SHEET.format(z=z), 'in="0" width="257"', RED.format("sheet")))
    assert seen.sum() == pytest.approx(50 * 25 * is_seen, rel=0.08)
    assert not is_seen or np.allclose(np.argwhere(seen).mean(axis=0), 128, atol=0.5)


def test_a_raised_solid_casts_its_shadow_where_the_sun_sends_it(project):
    pixels = picture(project, SHEET.format(z=200), 'in="0" width="257" sun="0" sun-height="45"', RED.format("sheet"))
    dark = ~red(pixels) & (pixels.sum(axis=2) < 0.75 * pixels[0, 0].sum())
    dark[:145] = False
    assert np.allclose(np.argwhere(dark).mean(axis=0), (128 + 200 / 4, 128), atol=1)


def test_from_eye_level_a_solid_is_where_the_lens_puts_it(project):
    view = 'in="0" view="eye" eye="512 762" heading="0" field-of-view="90" eye-height="100" width="400" height="400"'
    rows = np.flatnonzero(red(picture(project, SHEET.format(z=20), view, RED.format("sheet")))[:, 200])
    assert np.allclose([rows[0], rows[-1] + 1], [200 + 200 * 80 / 300, 200 + 200 * 80 / 200], atol=1)


@pytest.mark.parametrize("view", ['view="oblique" tilt="15"', 'view="eye" eye="512 1000" eye-height="40"'])
def test_a_ridge_hides_what_lies_behind_it(project, view):
    def shown(height):
        ridge = f'<expr id="ridge" formula="{height} * exp(-((y - 700) / 40) ^ 2)"/>'
        return red(picture(project, SHEET.format(z=1) + ridge, f'in="ridge" heading="0" width="300" {view}', RED.format("sheet"))).sum()
    assert shown(0) > 30 and shown(250) == 0


@pytest.mark.parametrize("view", ["", 'view="oblique"', 'view="eye" eye="512 800" heading="0"'])
def test_a_bridge_is_stone_and_the_same_on_any_machine(project, view):
    bare, bridged = (picture(project, GORGE, f'in="land" width="240" {view} {more}') for more in ("", 'bridges="land.bridges"'))
    changed = bridged[abs(bridged - bare).sum(axis=2) > 30]
    assert 20 < len(changed) < bare.size / 30 and (np.ptp(changed, axis=1) < 25).any()
    project.assert_same_bits(f'{GORGE}<preview in="land" bridges="land.bridges" file="p.png" width="120" {view}/>')


def test_the_eye_stands_on_a_deck(project):
    pixels = picture(project, SHEET.format(z=50), 'in="0" view="eye" width="160"', RED.format("sheet"))
    assert red(pixels)[-20:].all() and not red(pixels)[:40].any()


def test_a_mask_is_no_ground(project):
    mask = '<expr id="m" as="mask" formula="x / 1024"/>'
    assert "range=" in project.error(mask + '<preview in="m" view="oblique" file="p.png"/>')
    project.run(mask + '<preview in="m" view="oblique" exaggeration="300" width="50" file="p.png"/>')
    assert np.array_equal(picture(project, mask, 'in="m" sea-level="5"'), picture(project, mask, 'in="m"'))


def test_in_an_endless_world_a_chunk_has_its_own_props_and_water(project):
    nodes = """<scatter id="dots" spacing="150"/><path id="line" points="-5000 300 5000 700" width="30" downhill="true"/>
        <preview in="0" points="dots" paths="line" file="p.png" scale-bar="false" width="257"/>"""

    def chunk(x):
        project.run(nodes, margin=16, origin=f"{x} 0")
        return np.asarray(Image.open(project.out / "p.png").convert("RGB"), float)
    west, east = chunk(1024), chunk(2048)
    for pixels in (west, east):
        assert (pixels.min(axis=2) > 220).sum() > 50 and (pixels[..., 2] > 1.5 * pixels[..., 0]).any(axis=0).mean() > 0.9
    assert abs(west - east).max() > 100 and abs(west[:, -1] - east[:, 0]).mean() < 2
