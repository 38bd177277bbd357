"""A mask stays known for one until it is scaled, so that it cannot pass for ground."""
import numpy as np
import pytest

MASK = '<shape id="m"/>'
GROUND = '<normals id="n" in="it"/>'


@pytest.mark.parametrize("node", [
    'blur in="m"', 'sharpen in="m"', 'terrace in="m" step="0.2"', 'warp in="m"', 'transform in="m" angle="9"', 'crop in="m"',
    'resample in="m" samples="9"', 'normalize in="m"', 'remap in="m" exponent="2"', 'remap in="m" exponent="2" clamp="false"',
    'remap in="m" to="1 0" clamp="false"', 'combine a="m" b="m" op="multiply"', 'expr a="m"', 'expr a="m" formula="1 - a ^ 2"',
    'expr a="m" b="m" formula="if(a > 0.5, sqrt(a), (a + b) / 2)"', 'expr a="m" b="0.5" formula="abs(a - b) * 2"'])
def test_a_mask_that_is_only_filtered_is_no_ground(project, node):
    assert "range" in project.error(f'{MASK}<{node} id="it"/>{GROUND}')


@pytest.mark.parametrize("node", [
    'remap in="m" to="0 600"', 'remap in="m" from="0 0.5" to="0 1" clamp="false"', 'normalize in="m" range="0 600"',
    'combine a="m" b="600" op="multiply"', 'expr a="m" formula="600 * a"', 'expr a="m" as="height"', 'expr formula="1"',
    'expr a="m" formula="a - 0.5"', 'expr a="m" formula="a * smoothstep(0, 9, x)"', 'expr a="m" formula="0.1 / (a - 0.5)"'])
def test_a_mask_that_is_scaled_is_ground(project, node):
    project.call("check", project.save(f'{MASK}<{node} id="it"/>{GROUND}'))


@pytest.mark.parametrize("seed", range(3))
def test_a_formula_has_its_value_whatever_it_is_taken_for(project, seed):
    random = np.random.default_rng(seed)
    forms = ["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})", "abs({} - {})", "mix({}, 1, {})", "({} / (1 + abs({})))",
             "(abs({}) ^ abs({}))", "clamp({}, 0, {})", "({} > {})", "round({} * {})", "if({}, 0.5, {})"]

    def formula(depth):
        return random.choice(forms).format(formula(depth - 1), formula(depth - 1)) if depth else random.choice(["a", "b", "0.3", "1"])
    nodes = project.given(random.integers(0, 9, (9, 9)) / 8) + '<expr id="m" a="given" as="mask"/><transform id="t" in="m" flip="x"/>'
    for k in range(40):
        written = formula(2)
        nodes += "".join(f'<expr id="{name}{k}" a="m" b="t" formula="{written}" {kind}/><write in="{name}{k}" file="{name}/{k}.r32"/>'
                         for name, kind in (("found", ""), ("free", 'as="height"')))
    project.run(nodes)
    assert all(np.array_equal(project.floats(f"found/{k}.r32", 9), project.floats(f"free/{k}.r32", 9)) for k in range(40))


def test_a_mask_has_no_slope_but_can_be_selected_by_height(project):
    assert "range" in project.error(MASK + '<select in="m"/>')
    assert project.raster(MASK + '<select id="it" in="m" height="0.5" height-blend="0"/>')[64, [0, 64]].tolist() == [0, 1]


def test_normals_can_be_moved_but_not_turned(project):
    nodes = '<perlin id="g"/><normals id="n" in="g"/><transform in="n" {}/>'
    project.call("check", project.save(nodes.format('move="50 0"')))
    assert "transform the ground" in project.error(nodes.format('flip="x"'))
