"""Each stated limit, at it and just past it, and memory that does not grow with the budget."""

import json
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from mpe_core import InputError, exact, limits, load
from mpe_core.scenario import link, reader
from mpe_core.scenario.document import Outcome, Scenario
from mpe_core.scenario.reader import parse
from tests.reference.running import keys, run
from tests.reference.scenarios import arrow, coins, last_coin, scenario_of

DEFAULTS = keys(lambda method, interval: interval is method.intervals[0])


@contextmanager
def memory_peak():
    """Yields a list that holds the peak, in bytes, once the block ends."""
    peak = []
    tracemalloc.start()
    try:
        yield peak
    finally:
        peak.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()


def with_policies(count):
    return coins([0.5] * count)


def with_layers(count):
    names = [*(f"s{depth}" for depth in range(count)), None]
    steps = [[arrow(onward, 0.5, 1 / count), arrow(onward, 0.5)] for onward in names[1:]]
    return scenario_of([{name: {"a": step}} for name, step in zip(names, steps, strict=False)], {"p": {}})


def with_states(count):
    middle = {f"m{index}": {} for index in range(count - 1)}
    return scenario_of([{"s": {"a": last_coin()}}, middle], {"p": {}})


@pytest.mark.parametrize(
    ("build", "limit", "what"),
    [(with_policies, 1024, "policies"), (with_layers, 500, "layers"), (with_states, 50_000, "states")],
)
def test_a_limit_is_reached_and_not_passed(build, limit, what):
    assert exact(build(limit)).values == pytest.approx(0.5)
    with pytest.raises(InputError, match=f"{limit + 1:,} {what}, and the limit is {limit:,}"):
        build(limit + 1)


@pytest.mark.parametrize(
    ("name", "size", "what"),
    [
        ("OUTCOMES", 20, "outcomes"),
        ("POLICY_PAIRS", 100, "policies × state-action pairs"),
        ("POLICY_OUTCOMES", 200, "policies × outcomes"),
    ],
)
def test_the_larger_limits_in_miniature(name, size, what, monkeypatch):
    monkeypatch.setattr(limits, name, size)
    assert exact(with_policies(10)).values == pytest.approx(0.5)
    monkeypatch.setattr(limits, name, size - 1)
    with pytest.raises(InputError, match=f"{size} {what}, and"):
        with_policies(10)


def test_a_file_is_read_up_to_the_limit_and_no_further(tmp_path):
    path = tmp_path / "padded.json"
    path.write_bytes(with_policies(1).to_json().encode().ljust(50_000_000))
    assert load(path) == with_policies(1)
    with path.open("ab") as file:
        file.truncate(200_000_000)
    with memory_peak() as peak, pytest.raises(InputError, match="50,000,000 bytes"):
        load(path)
    assert peak[0] < 60_000_000
    path.unlink()


@pytest.mark.parametrize("field", ["view", "layers", "unknown"])
def test_a_small_link_to_millions_of_lists_is_refused_before_they_are_built(field):
    text = f'{{"format": 1, "{field}": {{"x": [{"[[[]]]," * (limits.CONTAINERS // 3)}[]]}}}}'
    code = link.pack(SimpleNamespace(to_json=lambda: text))
    with memory_peak() as peak, pytest.raises(InputError, match="lists and objects in the file"):
        link.unpack(code)
    assert peak[0] < 5 * len(text)


def test_brackets_in_text_are_no_lists():
    words = '[{\\"' * limits.CONTAINERS
    assert parse(json.dumps({"format": 1, "layers": [], "description": words})).description == words


@pytest.mark.parametrize("field", ["view", "settings", "exercise"])
def test_entries_of_a_free_form_object(field):
    def holding(entries):
        return parse(json.dumps({"format": 1, "layers": [], field: {"x": [0] * (entries - 1)}}))

    assert getattr(holding(limits.FREE_FORM_ENTRIES), field)
    with pytest.raises(InputError, match=f"500,001 entries in “{field}”"):
        holding(limits.FREE_FORM_ENTRIES + 1)


@pytest.mark.parametrize("named", ["policy", "state", "action"])
def test_the_length_of_a_name(named):
    def with_name(length):
        policy, state, action = (
            kind if kind != named else "x" * length for kind in ("policy", "state", "action")
        )
        layers = [{state: {action: [{"to": None}]}}]
        return parse(json.dumps({"format": 1, "layers": layers, "policies": {policy: {}}}))

    assert exact(with_name(limits.NAME_CHARACTERS)).values == [0]
    with pytest.raises(InputError, match="10,001 characters in the name “xxx"):
        with_name(limits.NAME_CHARACTERS + 1)


def test_large_files_are_read_one_at_a_time(monkeypatch):
    text, document, events = with_policies(1).to_json().ljust(reader.LARGE + 1), reader._document, []

    def slowly(*arguments):
        events.append("in")
        time.sleep(0.05)
        events.append("out")
        return document(*arguments)

    monkeypatch.setattr(reader, "_document", slowly)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(parse, [text] * 3))) == 1
    assert events == ["in", "out"] * 3


@pytest.mark.parametrize("opening", ["[", '{"a":'])
@pytest.mark.parametrize("depth", [40, 900, 1_000_000])
def test_deep_nesting(opening, depth):
    nested = opening * depth + "0" + ("]" if opening == "[" else "}") * depth
    with pytest.raises(InputError, match="nested"):
        parse(f'{{"format": 1, "layers": [], "settings": {{"a": {nested}}}}}')


@pytest.mark.parametrize(
    "name",
    [
        "lemma-7:K=1000000000",
        "figure-1:S=49998",
        "frozen-lake:H=501",
        "random:H=500,width=50000",
        "random:H=2,width=49999,actions=1000",
        "random:K=1024,H=400,width=100",
    ],
)
def test_an_example_is_refused_before_it_is_built(name):
    with memory_peak() as peak, pytest.raises(InputError, match=r"Too large|whole number from"):
        load(name)
    assert peak[0] < 1_000_000


@pytest.mark.parametrize("key", DEFAULTS)
def test_every_method_runs_with_the_most_policies(key):
    runs = run(load("lemma-7:K=1024"), key, accuracy=0.3)
    assert runs.half_width.max() <= 0.3
    assert runs.error.max() <= 0.3


@pytest.mark.parametrize("key", DEFAULTS)
def test_a_probability_too_small_to_occur_still_counts(key):
    scenario = coins([1e-300, 1e-17], win=1e100)
    assert exact(scenario).values == pytest.approx([1e-200, 1e83], rel=1e-9, abs=0)
    assert (run(scenario, key, accuracy=1e99).high >= exact(scenario).values).all()


@pytest.mark.parametrize("key", keys(lambda _, interval: interval.stopping != "anytime"))
def test_an_accuracy_out_of_reach_is_refused(key):
    with pytest.raises(InputError, match="Too large"):
        run(coins([0.5]), key, accuracy=1e-12)


@pytest.mark.parametrize(
    "key", ["coupled", "coupled:betting", "monte-carlo:betting", "pooled:betting", "lean"]
)
def test_memory_does_not_grow_with_the_budget(key):
    scenario, peaks = load("random:K=4,H=8,width=6,branching=4"), []
    for budget in (100, 1_500_000, 4_500_000):
        with memory_peak() as peak:
            run(scenario, key, budget=budget)
        peaks += peak
    assert peaks[2] < 1.5 * peaks[1] + 25_000_000


def test_many_coupled_rounds_of_a_narrow_model_take_little_memory():
    actions = {"win": (Outcome(None, reward=1),), "lose": (Outcome(None),)}
    policies = {str(p): {"s": {"win": p, "lose": 1 - p}} for p in (0.1, 0.2, 0.3, 0.4)}
    with memory_peak() as peak:
        run(Scenario(({"s": actions},), policies), "coupled", budget=5_000_000)
    assert peak[0] < 40_000_000
