"""Properties of any sequence of edits, sensible or not."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import get_args

import msgspec
from hypothesis import given, reject, settings
from hypothesis import strategies as some

from mpe_core.errors import InputError
from mpe_core.examples import build_example
from mpe_core.policies import Generate, Recipe
from mpe_core.scenario.checks import problems
from mpe_core.scenario.edits import AnyEdit, apply, blank, read_edit
from mpe_core.scenario.reader import parse
from mpe_core.scenario.remedies import remedies

STARTS = [blank(), build_example("figure-4:K=3"), build_example("lottery"), build_example("random:H=3,K=2")]
NAMES = ["stay", "2", "1", "end", "<b>x</b>", "a__b", "état 状態", 'a"b\n', "s2", ""]
NUMBERS = ["", "1/3", "0.25", "25%", "0,5", "1", "0", "-2", "1e-320", "1/0", "x", "0.3333333333", "3/2"]
JUNK = some.recursive(
    some.none() | some.booleans() | some.integers() | some.floats() | some.sampled_from([*NAMES, "s1", "a1"]),
    lambda inner: (
        some.lists(inner, max_size=3)
        | some.dictionaries(some.sampled_from(["s1", "s2", "a1", "a2", "go"]), inner, max_size=3)
    ),
    max_leaves=6,
)
seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def likely_edit(scenario, random):
    """An edit, as the browser would send it, that mostly names things that exist."""
    kind = random.choice(get_args(AnyEdit))
    depth, state, actions = random.choice(list(scenario.states()) or list(blank().states()))
    action = random.choice(list(actions))
    index, outcome = random.choice(list(enumerate(actions[action])) or [(0, None)])
    onward = [*(scenario.layers[depth + 1] if depth + 1 < len(scenario.layers) else ()), None]
    policy, name = random.choice([*scenario.policies] or ["none"]), random.choice(NAMES)
    fields = {
        "state": state,
        "action": name if kind.__name__ == "AddAction" else action,
        "index": index,
        "to": outcome.to if outcome and "index" in kind.__struct_fields__ else random.choice([*onward, name]),
        "target": random.choice([*onward, name]),
        "create": random.random() < 0.5,
        "rows": [["", state, name, random.choice([*onward, name]) or "", *random.choices(NUMBERS, k=2)]],
        "layer": random.randrange(len(scenario.layers) + 1),
        "name": name,
        "y": random.choice([None, 0, 12.5]),
        "text": random.choice(NUMBERS),
        "row": random.choice([None, 0, 1, 99]),
        "every_step": random.random() < 0.5,
        "cells": [[random.randrange(5), random.randrange(5)] for _ in range(random.randrange(3))],
        "tile": random.choice("SF#HCG"),
        "field": random.choice(["height", "width", "horizon", "slip", "step", "goal", "fall"]),
        "mix": random.random() < 0.5,
        "chances": [[other, random.choice(NUMBERS[:7])] for other in actions],
        **dict.fromkeys(["policy", "like"], policy),
    }
    return {"kind": kind.__name__} | {key: fields[key] for key in kind.__struct_fields__ if key in fields}


def wandered(scenario, random, steps=30):
    for _ in range(steps):
        frozen = msgspec.json.encode((scenario.layers, scenario.policies, scenario.view))
        before = scenario
        with suppress(InputError):
            generated = Generate(random.choice(get_args(Recipe)), next(iter(scenario.policies), None))
            edit = generated if random.random() < 0.04 else read_edit(likely_edit(scenario, random))
            scenario = apply(scenario, edit).scenario
        assert msgspec.json.encode((before.layers, before.policies, before.view)) == frozen
        yield scenario


def mended(scenario):
    for _ in range(200):
        if (problem := next(problems(scenario), None)) is None:
            break
        scenario = apply(scenario, remedies(scenario, problem)[0].edit).scenario
    return scenario


@seeded
@given(some.sampled_from(STARTS), some.randoms(use_true_random=True))
def test_any_sequence_of_edits_saves_and_reopens_equal_with_no_loose_names(start, random):
    for scenario in wandered(start, random):
        assert parse(scenario.to_json()) == scenario
        kinds = {problem.kind for problem in problems(scenario)}
        assert kinds <= {"sum", "no-outcomes", "no-policy", "missing-choice", "wrong-layer", "start"}


@seeded
@given(some.sampled_from(STARTS), some.randoms(use_true_random=True))
def test_the_first_remedies_finish_any_drawing(start, random):
    *_, scenario = wandered(start, random)
    assert not list(problems(mended(scenario)))


@settings(seeded, max_examples=400)
@given(some.sampled_from(STARTS), some.randoms(use_true_random=True), JUNK, JUNK)
def test_junk_in_an_edit_or_the_view_raises_only_input_errors(start, random, junk, view):
    scenario = replace(
        start, view=msgspec.json.decode(msgspec.json.encode({"positions": view, "sharing": view}))
    )
    raw = likely_edit(scenario, random)
    for sent in (raw, raw | {random.choice(list(raw)): junk}, junk):
        try:
            edited = apply(scenario, read_edit(sent)).scenario
        except InputError:
            continue
        assert parse(edited.to_json()) == edited


def typed_draft(random):
    """What the JSON view lets through: loose names, arrows to any layer, empty parts and any sums."""
    names, actions, chances = ["s1", "s2", "x", "y", ""], ["a", "b", "end"], [1, 1, 0.5, "1/3", 0, -1, 2]

    def few(items):
        return random.sample(items, random.randrange(min(len(items), 3) + 1))

    layers = [{} for _ in range(random.randrange(1, 4))]
    for state in random.sample(names, random.randrange(5)):
        random.choice(layers)[state] = {
            action: [{"to": to, "p": random.choice(chances)} for to in few([*names, None])]
            for action in few(actions)
        }
    choices = [*actions, *({action: random.choice(chances) for action in few(actions)} for _ in range(2))]
    policies = {name: {state: random.choice(choices) for state in few(names)} for name in few(["π1", "π2"])}
    return parse(json.dumps({"format": 1, "layers": layers, "policies": policies}))


@seeded
@given(some.randoms(use_true_random=True))
def test_any_typed_draft_can_be_edited_and_finished_by_its_remedies(random):
    try:
        draft = typed_draft(random)
    except InputError:
        reject()
    for problem in problems(draft):
        for remedy in remedies(draft, problem):
            assert apply(draft, remedy.edit).scenario != draft
    *_, scenario = wandered(draft, random, 10)
    assert parse(scenario.to_json()) == scenario
    assert not list(problems(mended(scenario)))
