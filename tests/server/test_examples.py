"""Examples on a page: built once for everybody, and refused before any work if they are past the cap."""

from dataclasses import replace

import pytest

from mpe_core import InputError, exact
from mpe_core.examples import parse_spec
from mpe_ui.state import origin


@pytest.mark.parametrize("spec", ["frozen-lake:K=1024,H=500", "random:K=500,H=100,width=200"])
def test_an_example_past_the_cap_is_refused_unbuilt_with_the_command(spec):
    example, values = parse_spec(spec)
    with pytest.raises(InputError, match=f"a page may use.*mpe-lab exact {spec}"):
        origin.built(replace(example, generator=pytest.fail), values)


@pytest.mark.parametrize("spec", ["frozen-lake:K=20,H=40", "random:K=9,H=12,width=20,actions=3"])
def test_the_size_of_an_example_is_known_beforehand_and_it_is_built_once(spec):
    example, values = parse_spec(spec)
    scenario = origin.built(example, values)
    assert example.size(**values) == pytest.approx(exact(scenario).size, rel=0.2)
    assert origin.built(example, values) is scenario
