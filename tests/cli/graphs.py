"""Random graphs, for properties that must hold of any."""


def random_node(pick, number):
    """The node n<number>, which reads only nodes before it."""
    def earlier():
        return f"n{pick.randrange(number)}"

    if number == 0 or pick.random() < 0.2:
        grid = pick.choice(["", "", 'samples="20"', 'samples="150"', 'size="700" origin="50 -30"'])
        return f'<{pick.choice(["perlin", "worley"])} id="n{number}" wavelength="{pick.randint(100, 600)}" seed="{number}" {grid}/>'
    mask = pick.choice(["", "", 'mask="0.5"', f'mask="{earlier()}"'])
    return pick.choice([
        f'<blur id="n{number}" in="{earlier()}" radius="{pick.choice([10, 30, 300])}" {mask}/>',
        f'<combine id="n{number}" a="{earlier()}" b="{pick.choice([earlier(), pick.randint(1, 3)])}" op="{pick.choice(["add", "max"])}"/>',
        f'<crater id="n{number}" in="{earlier()}" radius="{pick.randint(50, 200)}" {mask}/>',
        f'<normalize id="n{number}" in="{earlier()}" range="0 2"/>',
        f'<resample id="n{number}" in="{earlier()}"/>',
        f'<transform id="n{number}" in="{earlier()}" angle="{pick.randint(0, 90)}"/>',
        f'<thermal id="n{number}" in="{earlier()}" angle="{pick.randint(20, 40)}" {mask}/>',
        f'<scatter id="p{number}" in="{earlier()}" count="{pick.randint(1, 5)}"/><crater id="n{number}" in="{earlier()}" at="p{number}"/>'])


def random_graph(pick, count=7):
    """Its nodes, then one string of writers."""
    last, other = count - 1, pick.randrange(count)
    return [*(random_node(pick, number) for number in range(count)),
            f"""<write in="n{last}" file="a.r32"/><write in="n{last}" file="a.r16"/><write in="n{other}" file="b.r16"/>
            <triangulate id="m" in="n{other}" max-error="20"/><write in="m" file="m.glb"/>"""]
