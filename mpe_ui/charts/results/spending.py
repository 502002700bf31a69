"""A chart of the samples that each method took where they matter most."""

from mpe_core.errors import quoted
from mpe_core.lab.numerals import numeral
from mpe_core.lab.results import Comparison
from mpe_core.lab.spending import Bottleneck
from mpe_core.model.drawing import Drawing
from mpe_ui.charts import Bar, Chart, bars
from mpe_ui.charts.rows import shortened
from mpe_ui.palette import method_look


def bottleneck_chart(result: Comparison, crucial: Bottleneck | None) -> Chart:
    """With no bottleneck, it shows all the samples."""
    rows = []
    for key, runs in result.methods.items():
        samples = float(runs.draws[crucial.pair] if crucial else runs.draws.sum())
        rows.append(Bar(f"{runs.entry.label}: {numeral(samples)}", samples, method_look(key, result.methods)))
    title = (
        _where(result.truth.drawing, crucial)
        if crucial
        else "Luck changes no value here, so no action matters most."
    )
    return Chart(bars(rows, "samples there" if crucial else "samples"), title, "samples")


def _where(drawing: Drawing, crucial: Bottleneck) -> str:
    state = drawing.state_names[drawing.pair_state[crucial.pair]]
    names = (state, drawing.action_names[crucial.pair], drawing.policy_names[crucial.policy])
    state, action, policy = (quoted(shortened(name)) for name in names)
    several = drawing.n_policies > 1
    who = f"The hardest policy to estimate, {policy}," if several else f"The estimate for {policy}"
    return f"{who} depends most on action {action} in state {state}."
