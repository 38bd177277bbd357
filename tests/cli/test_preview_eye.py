"""preview from eye level, and the grid on maps."""
import numpy as np
import pytest

from test_preview import HILLS, is_blue, picture

# A focal length of 80 pixels, with the horizon at row 60.
EYE = 'view="eye" width="160" height="120" field-of-view="90" eye="512 1000" heading="0" visibility="1e9"'


def ground(formula):
    return f'<expr id="given" formula="{formula}"/>'


def test_a_cliff_has_the_height_of_its_perspective(project):
    sky = is_blue(picture(project, ground("100 * (y &lt; 800)"), EYE + ' eye-height="20" palette="gray"', samples=513))
    top = 60 - 80 * (100 - 20) // 200
    assert not sky[top + 1:].any() and sky[top - 2].mean() > 0.6


def test_focus_puts_a_place_in_the_middle(project):
    nodes = ground("x / 4") + '<expr id="spot" formula="hypot(x - 700, y - 400) &lt; 25"/>'
    image = picture(project, nodes, EYE + ' focus="700 400" eye-height="300"', '<overlay in="spot" color="#f00"/>')
    assert np.allclose(np.argwhere(image[..., 0] > image[..., 1] + 80).mean(0), [59.5, 79.5], atol=1)


def test_haze_pales_the_distance_more(project):
    clear, hazy = (picture(project, ground("5"), EYE.replace("1e9", visibility) + ' eye-height="50"')[..., 2]
                   for visibility in ("1e9", "3000"))
    assert (hazy - clear)[66].mean() > 2 * (hazy - clear)[115].mean() > 0


def test_water_mirrors_the_far_bank(project):
    nodes = ground("-20 + 100 * (y &lt; 600) * (x &lt; 512)") + '<expr id="land" formula="y &lt; 610"/>'
    image = picture(project, nodes, EYE + ' sea-level="0" sun="180"', '<overlay in="land" color="#f00"/>')
    redness = image[..., 0] - image[..., 2]
    assert redness[62:68, 20:70].mean() > 30 and redness[62:68, 90:140].max() < 0 and redness[85:, 20:70].max() < 0


def test_water_does_not_mirror_a_prop_in_front_of_it(project):
    nodes = ground("-5 + 25 * (y &gt; 950)") + '<place id="p" points="512 975"/>'
    bare, planted = (picture(project, nodes, EYE + ' sea-level="0" shadows="0"', props) for props in ("", '<overlay in="p" kind="oak"/>'))
    assert (planted[45, 72:77] != bare[45, 72:77]).any() and np.array_equal(planted[62:, 68:76], bare[62:, 68:76])


@pytest.mark.parametrize("kind, meters", [("pine", 15), ("old oak", 12), ("house", 7), ("flag", 2.5)])
def test_props_stand_at_their_heights_and_hide_behind_hills(project, kind, meters):
    nodes = ground("60 * (abs(y - 900) &lt; 20) * (x &gt; 600)") + '<place id="p" points="512 975 700 800"/>'
    image = picture(project, nodes, EYE, f'<overlay in="p" kind="{kind}" color="#f00"/>')
    rows, columns = np.nonzero((image[..., 0] > image[..., 2]) & (image[..., 0] > 1.15 * image[..., 1]))
    assert abs(rows.min() - (60 - 80 * (meters - 1.7) / 25)) < 6 and abs(columns - 80).max() < 22


def test_range_keeps_the_view_of_what_is_near(project):
    whole, near = (picture(project, ground("10 + 200 * (y &lt; 300)"), EYE + more + ' palette="gray"') for more in ("", ' range="300"'))
    assert not is_blue(whole)[45:58, 60:100].any() and is_blue(near)[56:59, 60:100].all()


def test_the_view_has_the_same_bits(project):
    project.assert_same_bits(HILLS + '<scatter id="s" spacing="30"><kind name="pine"/><kind name="rock"/></scatter>'
                             f'<preview in="given" points="s" {EYE} file="p.png"/>')


@pytest.mark.parametrize("attributes, cause", [('view="eye" eye="5000 0"', "outside the map"), ('eye="5 5"', 'view="eye"'),
                                               ('view="oblique" grid="true"', "only a map"), ('grid-step="1"', "would hide")])
def test_a_view_that_cannot_be_is_refused(project, attributes, cause):
    assert cause in project.error(HILLS + f'<preview in="given" {attributes} file="p.png"/>')


def test_the_grid_lies_at_round_coordinates_and_is_labeled(project):
    image = picture(project, ground("5"), 'width="513" grid-step="250" scale-bar="false" palette="gray"', origin="100 -50")[..., 1]
    assert np.flatnonzero(image[500] < image[500, 5] - 20).tolist() == [75, 200, 325, 450]
    assert np.flatnonzero(image[20:, 500] < image[500, 5] - 20).tolist() == [5, 130, 255, 380]
    labels = [image[2:13, x + 2:x + 30] for x in (75, 200, 325)]
    assert all(label.max() > 240 for label in labels) and len({label.tobytes() for label in labels}) == 3
