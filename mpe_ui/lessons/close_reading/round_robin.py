"""Section 3.3 and Theorem 19: the bound on round-robin's error, and a counterexample."""

from functools import cache

from mpe_core.lab.demonstrations.error_bound import ErrorBounds, error_bounds
from mpe_core.lab.exhibits import private_doors
from mpe_core.lab.numerals import numeral, times
from mpe_core.truth import truth_of
from mpe_ui.charts import Line, lines, mark_level
from mpe_ui.lessons.close_reading.readings import CORRECTED, LOOKS, OURS, PRINTED
from mpe_ui.lessons.frame.parts import Beat, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn
from mpe_ui.palette import Look, policy_colour

ESTIMATED = Look(policy_colour(1), "diamond")
# So many that Theorem 19's terms of lower order are small. Counts make them no slower than a few.
EPISODES, ERRORS = 2**43, 512
SIZE = Slider("Policies and layers, K = H", (4, 8, 16, 32, 64), 32, tour=(64,))


@cache
def doors(size: int) -> ErrorBounds:
    return error_bounds(truth_of(private_doors(size, size)), EPISODES // size, ERRORS // size)


def shortfall(size: int) -> float:
    return float(doors(size).correct[0] / doors(size).printed[0])


def setting() -> Result:
    return drawn(
        private_doors(2, 3),
        "Each policy has its own door, with a coin behind it. All share the two corridors.",
    )


def round_robin_bound(size: int) -> Result:
    sizes, tried = SIZE.values, SIZE.up_to(size)
    found = [doors(k) for k in sizes]
    runs = found[: len(tried)]
    series = [
        Line("printed bound", sizes, [one.printed.mean() for one in found], LOOKS[PRINTED]),
        Line(
            "Theorem 19's estimate", tried, [one.estimated.whole.mean() for one in runs], ESTIMATED, "markers"
        ),
        Line("correct term", sizes, [one.correct.mean() for one in found], LOOKS[CORRECTED], "lines"),
        Line("measured", tried, [one.measured.mean() for one in runs], LOOKS[CORRECTED], "markers"),
    ]
    printed, _, correct, measured = (numeral(line.y[len(tried) - 1]) for line in series)
    verdict = "fails" if shortfall(size) > 1 else "still holds"
    finding = (
        f"At K = H = {size} the printed bound of {printed} {verdict}: we derive {correct}, and measure "
        f"{measured}."
    )
    figure = lines(series, "policies and layers, K = H", "episodes × squared error")
    return Result(chart(figure, sizes), finding, private_doors(size, size))


def missing_variance() -> Result:
    sizes = SIZE.values
    series = [Line("", sizes, [shortfall(size) for size in sizes], LOOKS[CORRECTED])]
    figure = lines(series, "policies and layers, K = H", "true error over the printed bound")
    finding = (
        f"The gap keeps growing, to {times(shortfall(sizes[-1]))} at {sizes[-1]} layers. No hidden "
        "constant can close it."
    )
    return Result(chart(mark_level(figure, "y", 1, "the bound is met"), sizes), finding, private_doors(8, 8))


GUESS = Prediction(
    "With 64 policies and 64 layers, how does round-robin's squared error compare with the bound?",
    {"It is well below": 1 / 8, "It just meets it": 1, "It is several times larger": 8},
    lambda: shortfall(64),
)

SETTING = Beat(
    "Try a bound on an example",
    """
    Building this lab meant giving every statement a number, and a few needed care. These are **our
    own derivations**, not errata by the authors, and we may be the ones in error. The paper's main
    idea is untouched.

    First, Section 3.3 and Theorem 19 bound the squared error of round-robin. We try it on this MDP.
    """,
    setting,
    origins=("addition",),
    prediction=GUESS,
)
BOUND = Beat(
    "The round-robin bound",
    r"""
    Policy $k$ plays a pair with probability $d_k(s,a)$, and $\bar d$ is the mean over the policies.
    With $N$ episodes in all, the printed bound is

    $$
    N \cdot \text{error}^2 \;\lesssim\; H \sum_{s,a} \frac{d_k(s,a)^2}{\bar d(s,a)} .
    $$

    Theorem 19 estimates it from data, through Algorithm 4. We take $N$ so large that its other
    terms hardly count.
    """,
    round_robin_bound,
    (SIZE,),
    OURS,
)
VARIANCE = Beat(
    "The variance belongs inside the sum",
    r"""
    Let $\operatorname{Var}(s,a)$ be the variance of the reward plus the next state's value. We find

    $$
    N \cdot \text{error}^2 \;\to\; \sum_{s,a} \frac{d_k(s,a)^2}{\bar d(s,a)} \operatorname{Var}(s,a) .
    $$

    The printed $H$ spreads the variance evenly over the layers. Here all of it sits behind the door
    that nobody shares. That gives $K(H-1)^2/4$, against $H(K+H-1)$.
    """,
    missing_variance,
    origins=("addition",),
    settles=GUESS,
)
