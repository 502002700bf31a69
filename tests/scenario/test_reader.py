"""The rules of format 1, and the messages for files that break them."""

import json
from pathlib import Path

import pytest

from mpe_core import InputError, exact, limits, load
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario import checks
from mpe_core.scenario.numbers import parse_number
from mpe_core.scenario.reader import parse
from tests.reference.scenarios import arrow, scenario_of

FILE = """{
  "format": 1,
  "title": "Ferry",
  "layers": [
    {"quay": {"bridge": [{"to": "town"}], "ferry": [{"to": "town", "p": "1/4"}, {"to": "isle", "p": 0.75}]}},
    {"town": {"stay": [{"to": null, "reward": 2}]},
     "isle": {"swim": [{"to": null, "reward": -1}], "wait": [{"to": null}]}}
  ],
  "policies": {
    "walker": {"quay": "bridge"},
    "drifter": {"quay": {"bridge": 0.2, "ferry": 0.8}, "isle": "swim"}
  }
}
"""
VALUES = [2, 0.2 * 2 + 0.8 * (0.25 * 2 - 0.75)]


def changed(old, new):
    assert FILE.count(old) == 1
    return FILE.replace(old, new)


def values_of(text):
    return exact(parse(text)).values.tolist()


def refusal(text):
    with pytest.raises(InputError) as caught:
        exact(parse(text))
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        json.dumps(dict(reversed(json.loads(FILE).items()))),
        changed('"format": 1', '"format": 1.0'),
        changed('"Ferry"', 'null, "description": null, "view": null'),
        changed('"1/4"', '"25%"'),
        changed('"1/4"', '"0,25"'),
        changed('"1/4"', "2.5e-1"),
        changed('"ferry": 0.8', '"ferry": "4/5"'),
        changed('"p": 0.75}', '"p": 0.5}, {"to": "isle", "p": 0.25}'),
        changed('"p": 0.75}', '"p": 0.75}, {"to": null, "p": 0, "reward": 1000}'),
        changed('"quay": "bridge"', '"quay": {"bridge": 1, "ferry": 0}, "town": "stay"'),
    ],
    ids=range(14),
)
def test_spellings_of_one_scenario(text):
    assert values_of(text) == pytest.approx(VALUES)


@pytest.mark.parametrize("chances", [[0.7, 0.2, 0.1], [0.33333] * 3, [0.3333] * 3, [0.5, 0.5001], [1.00005]])
def test_probabilities_within_a_ten_thousandth_of_1_are_rescaled(chances):
    outcomes = [arrow(None, p, reward) for reward, p in enumerate(chances, 1)]
    actions = {f"a{reward}": [arrow(None, 1, reward)] for reward in range(1, len(chances) + 1)}
    policies = {"dice": {"s": "roll"}, "tosser": {"s": dict(zip(actions, chances, strict=True))}}
    mean = sum(reward * p for reward, p in enumerate(chances, 1)) / sum(chances)
    truth = exact(scenario_of([{"s": {"roll": outcomes, **actions}}], policies))
    assert truth.values == pytest.approx([mean, mean], abs=1e-14)


def test_a_state_without_actions_ends_the_episode():
    assert values_of(changed('{"stay": [{"to": null, "reward": 2}]}', "{}")) == pytest.approx([0, -0.6])


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("0.75", "0.7498", ["quay", "ferry", "sum to 0.9998"]),
        ("0.75", "0.95", ["quay", "ferry", "sum to 1.2"]),
        ('"1/4"', "-0.25", ["quay", "ferry", "out of range (-0.25)"]),
        ('"1/4"', '"1/0"', ["quay", "ferry", "“1/0” is not a number"]),
        ('"1/4"', "NaN", ["quay", "ferry", "nan"]),
        ('"1/4"', "true", ["quay", "ferry", "“p” of outcome 1 must be a number or text in quotes"]),
        ('"reward": 2', '"reward": Infinity', ["town", "stay", "finite"]),
        ('"reward": 2', '"reward": 1e101', ["town", "stay", "1e+100"]),
        (
            '"reward": 2',
            '"reward": "2"',
            ["town", "stay", "“reward” of outcome 1 must be a number, not text"],
        ),
        ('"reward": 2', '"rewards": 2', ["town", "stay", "no field “rewards”. Did you mean “reward”?"]),
        ('"p": 0.75', '"odds": 0.75', ["quay", "ferry", "no field “odds”. The fields are to, p, reward."]),
        ('"to": null, "reward": 2', '"reward": 2', ["town", "stay", "outcome 1 needs the field “to”"]),
        ('"to": "isle"', '"to": 3', ["“to” of outcome 2 must be text in quotes or null, not a number"]),
        ('"to": "isle"', '"to": "Isle"', ["quay", "ferry", "no state “Isle”. Did you mean “isle”?"]),
        ('"wait": [{"to": null}]', '"wait": [{"to": "quay"}]', ["isle", "wait", "quay", "next layer"]),
        ('"wait": [{"to": null}]', '"wait": [{"to": "town"}]', ["isle", "wait", "town", "next layer"]),
        ('"wait": [{"to": null}]', '"wait": []', ["isle", "wait", "no outcome"]),
        ('"wait": [{"to": null}]', '"wait": {"to": null}', ["isle", "wait", "must be a list in [ ]"]),
        ('"wait": [{"to": null}]', '"wait": [null]', ["isle", "wait", "outcome 1 must be an object"]),
        ('"wait":', '"swim":', ["“swim” is written twice"]),
        ('"p": 0.75', '"p": 0.75, "p": 0.5', ["“p” is written twice"]),
        ('"drifter"', '"walker"', ["“walker” is written twice"]),
        ('"isle": {', '"quay": {', ["“quay” is in two layers"]),
        ('{"quay": {"bridge": [', '{"dock": {}, "quay": {"bridge": [', ["first layer holds one", "quay"]),
        ('"layers": [', '"layers": [{},', ["first layer needs a start state"]),
        ('"layers": [', '"layers": [[],', ["layer 1 must be an object"]),
        ('"quay": "bridge"', '"quay": "tunnel"', ["walker", "quay", "no action “tunnel”", "bridge"]),
        ('"quay": "bridge"', '"quay": "bridge", "twon": "stay"', ["walker", "twon", "Did you mean “town”"]),
        ('"quay": "bridge"', '"quay": 0', ["walker", "quay", "an action's name in quotes"]),
        ('"quay": "bridge"', "", ["walker", "quay", "chooses no action"]),
        (', "isle": "swim"', "", ["drifter", "isle", "chooses no action"]),
        ('"ferry": 0.8', '"ferry": 0.7', ["drifter", "quay", "sum to 0.9"]),
        ('"ferry": 0.8', '"ferry": null', ["drifter", "quay", "“ferry” must be a number"]),
        ('"title"', '"titel"', ["no field “titel”. Did you mean “title”?"]),
        ('"title": "Ferry"', '"titel": null', ["no field “titel”"]),
        ('"title"', '" - at `$"', ["no field “ - at `$”"]),
        ('"Ferry"', "7", ["“title” must be text in quotes, not a number"]),
        ('"title": "Ferry"', '"view": []', ["“view” must be an object"]),
        ('"title": "Ferry"', '"view": {"a": ' + "[" * 40 + "]" * 40 + "}", ["view", "nested more than 32"]),
        ('"format": 1', '"format": 2, "novelty": 0', ["format 2", "newer MPE Lab"]),
        ('"format": 1', '"format": "1"', ["the number 1", "without quotes"]),
        ('"format": 1', '"format": true', ["the number 1", "true"]),
        ('"format": 1', '"format": 0', ["the number 1"]),
        ('"format": 1,', "", ['"format": 1']),
    ],
    ids=lambda part: part[:24] if isinstance(part, str) else "",
)
def test_a_broken_rule_is_named_with_its_place(old, new, named):
    message = refusal(changed(old, new))
    assert [words for words in named if words not in message] == [], message


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("", 1, "empty"),
        (" \n", 2, "empty"),
        (f"```json\n{FILE}```", 1, "code fence"),
        (f"{FILE}```", 14, "code fence"),
        (changed('"Ferry",', '"Ferry", // a name'), 3, "no comments"),
        ("/* mine */\n" + FILE, 1, "no comments"),
        (changed('"swim"}\n', '"swim"},}\n'), 11, "no comma after the last"),
        (changed('"p": 0.75}', '"p": 0.75}, '), 5, "no comma after the last"),
        (repr(json.loads(FILE)), 1, "double quotes"),
        (changed('"Ferry"', "“Ferry”"), 3, "straight double quotes"),
        (FILE.replace("null", "None"), 6, "not None"),
        (changed('"1/4"', "1/4"), 5, 'in quotes, as in "1/3"'),
        (changed('"1/4"', "25%"), 5, "in quotes"),
        (changed("0.75", ".75"), 5, "like 0.5"),
        (changed("0.75", "0,75"), 5, "like 0.5"),
        (changed('"title"', "title"), 3, "name in double quotes"),
        (changed('"Ferry",', '"Ferry"'), 4, "comma"),
        (changed('"Ferry",', '"Ferry,'), 3, "closing quote"),
        (changed('"Ferry"', '"C:\\Users"'), 3, "backslash"),
        (changed('  "title"', '\u00a0 "title"'), 3, "invisible character"),
        (FILE + "}", 14, "more text follows"),
        ("state,action,next,p\n0,0,1,1\n", 1, "mpe-lab import"),
        ("<!DOCTYPE html>", 1, "web page"),
        ("{\\rtf1\\ansi", 1, "plain text"),
        ("https://lab.example.edu/#s=1.abc", 1, "link"),
    ],
    ids=lambda part: str(part)[:16],
)
def test_a_habit_from_elsewhere_gets_its_line_and_its_remedy(text, line, advice):
    message = refusal(text)
    assert f"line {line}," in message
    assert advice in message


def test_a_file_that_is_cut_off_anywhere_says_so():
    for length in range(1, len(FILE.rstrip())):
        assert "cut off" in refusal(FILE[:length]), FILE[:length]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (changed("Ferry", "Fähre").encode("cp1252"), "UTF-8"),
        (changed("Ferry", "\\ud83d"), "Unicode"),
        (changed('"reward": 2', '"reward": ' + "9" * 5000), "too many digits"),
        ("[1, 2]", "one JSON object"),
        ('{"format": 1}', "needs the field “layers”"),
    ],
    ids=range(5),
)
def test_other_unreadable_files(text, named):
    assert named in refusal(text)


def test_an_unfinished_drawing_is_kept_and_load_lists_what_it_lacks(tmp_path):
    draft = scenario_of([{"s": {"a": [], "b": [arrow("nowhere", 0.5)]}}], {})
    assert parse(draft.to_json()) == draft
    assert [problem.kind for problem in checks.problems(draft)] == [
        "no-outcomes",
        "sum",
        "unknown-target",
        "no-policy",
    ]
    path = tmp_path / "draft.json"
    path.write_text(draft.to_json(), encoding="utf-8")
    with pytest.raises(InputError, match=r"(?s)draft\.json.*no outcome.*0\.5.*nowhere.*policy is needed"):
        load(path)


def test_a_flood_of_problems_is_cut_short():
    message = refusal(scenario_of([{"s": {f"a{i}": [] for i in range(5000)}}], {}).to_json())
    assert message.splitlines()[checks.LISTED :] == ["There are more problems after these."]


def test_saving_keeps_order_spelling_and_unknown_extras():
    extras = {"view": {"zoom": [1, {"x": None}]}, "settings": {"later": True}, "exercise": {"goal": "≤ 3"}}
    written = json.loads(FILE) | {"description": "Two ways\nacross"} | extras
    saved = json.loads(parse(json.dumps(written)).to_json())
    assert saved == written
    assert json.dumps([saved["layers"], saved["policies"]]) == json.dumps(
        [written["layers"], written["policies"]]
    )
    assert parse(FILE) != parse(changed('"bridge": 0.2, "ferry": 0.8', '"ferry": 0.8, "bridge": 0.2'))


@pytest.mark.parametrize("name", ["", " ", "null", "<b>x</b>", "=1+1", "0", 'a"b\\', "s̄ 🎲", "a\nb"])
def test_any_text_is_a_name(name):
    scenario = scenario_of(
        [{"s": {name: [arrow(name)], "b": [arrow()]}}, {name: {"a": [arrow(None, 1, 3)]}}],
        {name: {"s": name}},
    )
    assert exact(parse(scenario.to_json())).to_dict()["values"] == {name: 3}


@pytest.mark.parametrize("source", ["absent.json", "."])
def test_a_path_that_cannot_be_read(source, tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path / source)


@pytest.mark.parametrize(
    ("text", "value"), [("0.25", 0.25), (" 1 / 4 ", 0.25), ("0,125", 0.125), ("25 %", 0.25), ("−1e3", -1000)]
)
def test_numbers_as_typed(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "half", "1/0", "1/2/3", "nan", "1e999", "1,000", "1,2,3", "1" + " " * 2000]
)
def test_what_is_no_number_or_could_be_two(text):
    with pytest.raises(InputError):
        parse_number(text)


MANUAL = (Path(__file__).parents[2] / "docs" / "format.md").read_text(encoding="utf-8")


def test_the_manual_s_file_has_the_values_that_it_states():
    assert values_of(MANUAL.split("```json")[1].split("```")[0]) == pytest.approx([3, 3.2])


def test_the_manual_states_today_s_examples_and_limits():
    stated = [f"`{example.spec()}`" for example in EXAMPLES.values()]
    sizes = "POLICIES LAYERS STATES OUTCOMES POLICY_PAIRS POLICY_OUTCOMES FILE_BYTES"
    stated += [f"| {getattr(limits, name):,} |" for name in sizes.split()]
    assert [text for text in stated if text not in MANUAL] == []


@pytest.mark.parametrize(
    ("once", "twice"),
    [
        ('"title"', '"title": "a:b", "title"'),
        ('"to"', '"to": null, "to"'),
        ('"p"', '"p": 1, "p"'),
        ('"s2": {', '"s2": {}, "s2": {'),
        ('"go": [', '"go": [], "go": ['),
        ('"s1": "a1"', '"s1": "a2", "s1": "a1"'),
        ('"example"', '"note": "\\u003a", "example": 0, "example"'),
    ],
)
def test_a_key_repeated_anywhere_in_a_saved_file_is_refused(once, twice):
    saved = build_example("lemma-7:K=2").to_json()
    assert once in saved
    with pytest.raises(InputError, match="is written twice"):
        parse(saved.replace(once, twice, 1))


@pytest.mark.parametrize(("written", "example"), [("lottery", "lottery"), (7, ""), ("", "")])
def test_the_example_is_stored_among_the_settings(written, example):
    settings = {"example": written, "seed": 3}
    scenario = parse(json.dumps({"format": 1, "layers": [], "settings": settings}))
    assert (scenario.example, "example" in scenario.settings) == (example, not example)
    assert json.loads(scenario.to_json())["settings"] == settings
