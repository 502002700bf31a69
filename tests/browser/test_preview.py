"""The browser's preview of an edit agrees with Python's `apply` on all that a later edit may name."""

import random
from contextlib import suppress

from mpe_core.errors import InputError
from mpe_core.scenario.edits import apply, read_edit
from mpe_ui import web
from mpe_ui.editor.table import page_of
from tests.scenario.test_edit_sequences import STARTS, likely_edit


def previewed(edit):
    """Not those that need a number read: a typed layer, or whether an action "end" is still a sure ending."""
    if edit["kind"] in ("AddRows", "SetLayer") or (edit["kind"] == "MoveState" and "y" not in edit):
        return False
    return not (edit["kind"] in ("SetChance", "Rescale") and edit["action"] == "end")


def arrows(scene):
    return {
        state["name"]: (
            state["layer"],
            [(a["name"], [(o["index"], o["to"]) for o in a["outcomes"]]) for a in state["actions"]],
        )
        for state in scene["states"]
    }


def test_the_preview_of_any_edits_has_the_states_actions_and_arrows_that_python_makes(page):
    cases, results = [], []
    for seed in range(600):
        rng = random.Random(seed)
        start = scenario = STARTS[seed % len(STARTS)]
        edits = []
        while len(edits) < 8 and not (edits and edits[-1]["kind"].endswith("Layer")):
            edit = {
                key: value for key, value in likely_edit(scenario, rng).items() if (key, value) != ("y", None)
            }
            if previewed(edit):
                edits.append(edit)
                with suppress(InputError):
                    scenario = apply(scenario, read_edit(edit)).scenario
        cases.append([page_of(start, 0), edits])
        results.append(page_of(scenario, 0))
    previews = page.evaluate(
        """async ([source, cases]) => {
            const { previewed } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
            return cases.map(([scene, edits]) => previewed(scene, edits));
        }""",
        [web.bundle("editor/preview.js"), cases],
    )
    for (_, edits), preview, result in zip(cases, previews, results, strict=True):
        assert preview["layers"] == result["layers"], edits
        shown, made = arrows(preview), arrows(result)
        if edits[-1]["kind"].endswith("Layer"):
            assert all(made[state][0] == layer for state, (layer, _) in shown.items()), edits
        else:
            assert shown == made, edits
