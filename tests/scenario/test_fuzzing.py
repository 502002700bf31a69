"""Whatever is read, the answer is a scenario that works or an `InputError`, and never a crash."""

import base64
import json
import zlib

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mpe_core import InputError, exact
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario import checks, link
from mpe_core.scenario.reader import parse
from tests.reference.running import keys, run
from tests.reference.scenarios import crossroads

FILE = crossroads().to_json()
fuzz = settings(
    derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

WORDS = st.sampled_from(
    ["s", "u", "v", "w", "a", "b", "to", "p", "reward", "view", "1/2", "1/0", "`", " - at `$"]
)
NUMBERS = st.sampled_from([0, 1, -0.0, 1e-320, 1e100, -1e100, 2**64, 10**400]) | st.floats()
ANYTHING = st.recursive(
    st.none() | st.booleans() | NUMBERS | WORDS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@st.composite
def edited_files(draw):
    raw = json.loads(FILE)
    for _ in range(draw(st.integers(1, 3))):
        container, key = draw(st.sampled_from(list(places(raw))))
        edit = draw(st.sampled_from(["replace", "delete", "rename"]))
        if edit == "replace":
            container[key] = draw(NUMBERS if key in ("p", "reward") else ANYTHING)
        elif edit == "delete" or isinstance(container, list):
            del container[key]
        else:
            container[draw(WORDS)] = container.pop(key)
    return json.dumps(raw)


def spliced(text, pieces):
    cuts = st.tuples(st.integers(0, len(text)), st.integers(0, 6), pieces)
    return cuts.map(lambda cut: text[: cut[0]] + cut[2] + text[cut[0] + cut[1] :])


def finished(read, text):
    """The scenario, if the text is read and the scenario is finished. Nothing after that may be refused."""
    try:
        scenario = read(text)
    except InputError:
        return None
    assert parse(scenario.to_json()) == scenario
    if any(checks.problems(scenario)):
        return None
    truth = exact(scenario)
    assert np.isfinite([*truth.values, truth.max_occupancy_sum, truth.disagreement.total]).all()
    return scenario


@fuzz
@given(edited_files(), st.sampled_from(keys(lambda method, _: method.price)))
def test_a_file_with_edited_values(text, key):
    if scenario := finished(parse, text):
        runs = run(scenario, key, budget=100)
        assert np.isfinite([runs.estimates, runs.low, runs.high]).all()


@fuzz
@given(
    spliced(FILE.encode(), st.binary(max_size=3) | st.text('{}[]",:\\/.-e019 \n', max_size=3).map(str.encode))
)
def test_a_file_with_edited_bytes(data):
    finished(parse, data)


@fuzz
@given(
    spliced(link.MARK + link.pack(crossroads()), st.text(max_size=3))
    | st.binary().map(lambda data: "#s=1." + base64.urlsafe_b64encode(data).decode())
    | st.binary().map(lambda data: "#s=1." + base64.urlsafe_b64encode(zlib.compress(data)).decode())
)
def test_a_link(text):
    finished(link.from_link, text)


@st.composite
def example_names(draw):
    example = draw(st.sampled_from(list(EXAMPLES.values())))
    odd = st.sampled_from(
        ["", "-1", "0", "1", "2", "8", "0.5", "-0.5", "1/3", "1e9", "1e-320", "nan", "٣", "=", "x"]
    )
    names = st.sampled_from([parameter.name for parameter in example.parameters] or ["K"])
    listed = draw(st.dictionaries(names, odd | st.floats(0, 1).map(str), max_size=3))
    return example.name + ":" + ",".join(f"{name}={value}" for name, value in listed.items())


@fuzz
@given(example_names() | spliced("lemma-7:K=4,gap=0.1", st.text(max_size=2)))
def test_an_example_s_parameters(name):
    try:
        scenario = build_example(name)
    except InputError:
        return
    assert np.isfinite(exact(scenario).values).all()
    assert build_example(scenario.example) == scenario
