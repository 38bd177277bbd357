"""Where `route` gives up, and where `sites` spreads."""
import numpy as np
import pytest
from scipy.spatial.distance import pdist

PLACES = ('from="100 500" to="900 500"', 'places="p"')


@pytest.mark.parametrize("places", PLACES)
@pytest.mark.parametrize("ground, words", [("10 + 200 * (x > 500)", "max-grade"),
                                           ("10 - 20 * (abs(x - 500) &lt; 150)", "with a bridge of 3")])
def test_a_cliff_or_a_strait_across_the_map_bars_the_way(project, places, ground, words):
    result = project.run(f"""<expr id="g" formula="{ground}"/><place id="p" points="100 500 100 600 900 500"/>
        <route id="it" in="g" sea-level="0" {places}/><write in="it" file="it.csv"/>""", samples=257, expect=1)
    assert "there is no way" in result.stderr and words in result.stderr


def test_sites_spread_over_scraps_of_good_land(project):
    project.run("""<expr id="g" formula="10"/>
        <expr id="p" formula="(abs(abs(x - 512) - 350) &lt; 50) * (abs(abs(y - 512) - 350) &lt; 50) * (3000 - x - y)"/>
        <sites id="it" in="g" prefer="p" count="4"/><write in="it" file="it.csv"/>""", samples=129)
    assert pdist(np.array([(float(row["x"]), float(row["y"])) for row in project.rows("it.csv")])).min() > 550
