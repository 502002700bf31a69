"""Sections 3 and 4 of the paper, in our words."""

from mpe_ui.lessons import bonuses, coupling, episodes, figure_4, lemma_7, lemma_8
from mpe_ui.lessons.close_reading import figures, guarantees
from mpe_ui.lessons.paper import experiments
from mpe_ui.lessons.paper.entry import CAVEAT, Entry, tried

_ALGORITHM_1 = tried(
    "Algorithm 1 on the shop's four policies, with a simulator and the constants of Theorem 3's proof.",
    experiments.algorithm_1,
    experiments.WANTED,
)
_NO_H_SQUARED = "Algorithm 1 makes $n$ proportional to $H^2$, so the first term needs that factor too."

ENTRIES = (
    Entry(
        "Figure 1",
        "Where bonuses fail",
        r"""
        The start has one action, which leads to each of $S$ final states with equal probability. Even for one
        policy on its own data, an interval that adds up a bonus for each state shrinks only as $\sqrt{S/n}$
        after $n$ episodes.
        """,
        tried("The MDP, with four such states.", bonuses.setting),
        "The text gives no rewards. We let each of the $S$ states toss a fair coin for a reward of 1.",
        {
            "The intervals": tried(
                "Bonuses beside Hoeffding's interval.", bonuses.intervals, bonuses.STATES, bonuses.EPISODES
            )
        },
    ),
    Entry(
        "Algorithm 1",
        "Intervals for all policies",
        r"""
        It takes $K$ policies, an oracle with the bias $\beta$, a risk $\delta$ and an accuracy $\varepsilon$.
        It calls Algorithm 2 for $n$ rounds. With $\hat v_k$ the mean of policy $k$'s returns, it reports the
        intervals $I_k$:

        $$
        \begin{gathered}
        n = \Theta\!\left(H^2 \log(K/\delta) / \varepsilon^2\right), \\
        I_k = [\hat v_k - \varepsilon - \beta,\; \hat v_k + \varepsilon + \beta] .
        \end{gathered}
        $$
        """,
        _ALGORITHM_1,
        r"Here $\varepsilon$ is a half-width. Section 3 and Theorem 11 use it for an interval's whole size.",
        {CAVEAT: guarantees.UNITS},
    ),
    Entry(
        "Algorithm 2",
        "One coupled round",
        r"""
        All policies begin at the start state. In each layer, those that play action $a$ in state $s$ form the
        active set of $(s,a)$. For each set that is not empty, ask the oracle once for a next state. Every
        member adds $(s,a)$ to its episode and moves there, unless the answer is the end, $s_\bot$. The result
        is one episode for each policy.
        """,
        tried("Step through it.", coupling.one_round, wide=True),
        "It is written for deterministic policies. We let stochastic ones in the same state share the random "
        "number that picks their actions.",
    ),
    Entry(
        "Definition 1",
        "Sampling oracle",
        r"""
        An oracle assigns to each pair $(s,a)$ a distribution over answers $(s', m)$. Here $s'$ is a next
        state or the end $s_\bot$, and the cost $m \in \{1, \dots, c_{\max}\}$ counts the episodes used to get
        it. Each call is independent of the others. A simulator is the case with the true next-state
        distribution and $c_{\max} = 1$.
        """,
        tried(
            "What the calls of one round cost on Figure 4, for two oracles that are made of episodes.",
            figure_4.rounds,
            figure_4.POLICIES,
        ),
    ),
    Entry(
        "Definition 2",
        "An oracle's bias",
        r"""
        Let $\hat v^\pi$ be the return of one episode that the oracle produces for the policy $\pi$, and
        $v^\pi$ its true value. Over the target policies, the bias is

        $$
        \beta = \sup_\pi \left| \mathbb{E}[\hat v^\pi] - v^\pi \right| .
        $$

        A simulator has $\beta = 0$.
        """,
        tried(
            "An oracle that gives up early on Figure 1. Its bias is the gap between the printed "
            "version's dots and the true value.",
            episodes.giving_up,
            episodes.TRIES,
        ),
    ),
    Entry(
        "Theorem 3",
        "The intervals hold",
        r"""
        Run Algorithm 1 with $(\varepsilon, \delta)$ and an oracle whose bias is $\beta$. Then its intervals
        catch all the true values at once:

        $$
        \mathbb{P}(v_k \in I_k \text{ for every } k) \ge 1 - \delta/3 .
        $$
        """,
        _ALGORITHM_1,
        r"The proof takes $n = 4H^2 \ln(6K/\delta)/\varepsilon^2$. That is valid, but an eighth of it is "
        r"enough.",
        {CAVEAT: guarantees.CONSTANTS},
    ),
    Entry(
        "Definition 4",
        "Disagreement",
        r"""
        The arrangement $\mathcal{K}^h$ lists the active sets of layer $h$. Its disagreement
        $\operatorname{dis}(\mathcal{K}^h)$ is the number of them that are not empty. The expected
        disagreement adds up this layer and all later ones:

        $$
        \mathcal{D}(\mathcal{K}^h) = \mathbb{E}\Bigl[\sum_{h'=h}^{H} \operatorname{dis}(\mathcal{K}^{h'})
        \Bigm| \mathcal{K}^h\Bigr] .
        $$

        We write $D$ for $\mathcal{D}(\mathcal{K}^1)$. It is the mean number of oracle calls in a round.
        """,
        tried(
            "A random MDP, with policies that are altered copies of one policy.",
            coupling.disagreement,
            coupling.POLICIES,
            coupling.REDRAWN,
        ),
    ),
    Entry(
        "Theorem 5",
        "The number of calls",
        r"""
        With probability at least $1 - \delta/3$, Algorithm 1 with $(\varepsilon, \delta)$ calls its oracle

        $$
        O\!\left(\frac{D \log(K/\delta)}{\varepsilon^2} + KH \log\frac{1}{\delta}\right)
        $$

        times in all.
        """,
        tried(
            r"The calls in $n$ rounds of the shop. With our constants, the proof bounds them by "
            r"$\frac32 nD + \frac53 KH \ln\frac{3}{\delta}$.",
            coupling.calls,
            coupling.FEW_ROUNDS,
        ),
        _NO_H_SQUARED,
        {CAVEAT: guarantees.THEOREM_5},
    ),
    Entry(
        "Corollary 6",
        "With a simulator",
        r"""
        Let the oracle be a simulator. With probability at least $1 - \delta$, Algorithm 1 takes

        $$
        O\!\left(\frac{D \log(K/\delta)}{\varepsilon^2} + KH \log\frac{1}{\delta}\right)
        $$

        samples, and every interval holds its true value and is at most $2\varepsilon$ wide.
        """,
        _ALGORITHM_1,
        _NO_H_SQUARED,
        {CAVEAT: guarantees.THEOREM_5},
    ),
    Entry(
        "Lemma 7",
        "Coupling can beat the mixture",
        r"""
        For any $K \ge 2$ and $\varepsilon = O(1/K)$, there are $K$ policies and a class of MDPs with
        $D \le 2$, on which Algorithm 1 takes

        $$
        O\!\left(\frac{\log(K/\delta)}{\varepsilon^2} + KH \log\frac{1}{\delta}\right)
        $$

        samples. Every algorithm that collects a data set of fixed size with the uniform mixture needs
        $\Omega(K/\varepsilon^2)$.
        """,
        tried(
            r"How often the best possible rule tells whether $\pi_1$'s value is above or below a half.",
            lemma_7.lower_bound,
            lemma_7.MANY_POLICIES,
        ),
        r"The bound 2 holds for each layer, and $D$ is their sum, which still does not grow with $K$. The "
        r"proof's gap of $\varepsilon K$ should be $\varepsilon$.",
        {"The size of D": figures.LEMMA_7, "The gap in the proof": figures.LEMMA_7_PROOF},
    ),
    Entry(
        "Figure 2",
        "The MDPs of Lemma 7",
        r"""
        At the start, $\pi_1$ goes to $s_2'$ and all other policies go to $s_2$. From either state an almost
        fair coin leads to $s_3$ or $s_3'$. The only reward is a 1 in $s_3$.
        """,
        tried("Sixteen policies.", lemma_7.setting),
        "All policies but the first are equal, so Monte Carlo on the two distinct ones is nearly as cheap as "
        "coupling.",
    ),
    Entry(
        "Lemma 8",
        "Coupling can lose",
        r"""
        There is an MDP with $O(\log K)$ states and $O(K)$ actions on which

        $$
        \begin{gathered}
        D = \Omega(\sqrt{K}), \quad\text{and yet} \\
        \Sigma_{\max} = \sum_{s,a} \max_k d_k(s,a) = O(\log K) .
        \end{gathered}
        $$

        The text concludes that round-robin needs $\sqrt{K}$ times fewer samples there than Algorithm 1.
        """,
        tried(
            r"Both axes are logarithmic. $D$ is $\sqrt{K}$ plus a logarithm, so it lies above the dashed "
            "line, and their ratio falls toward 1.",
            lemma_8.gap,
            lemma_8.MANY_POLICIES,
        ),
        r"Round-robin pays for every layer too, so the factor is of the order $\sqrt{K}/\log K$.",
        {CAVEAT: figures.LEMMA_8},
    ),
    Entry(
        "Figure 3",
        "The MDP of Lemma 8",
        r"""
        A chain of coins sends half of the remaining policies away each time. About $\sqrt{K}$ of them reach
        the last state $\bar s$ together, where no two of these play the same action. Any one policy gets
        there with probability $\Theta(1/\sqrt{K})$.
        """,
        tried("Coupled rounds on it.", lemma_8.crowd, wide=True),
        "The paper gives no rewards, and they decide which method has the smaller error.",
        {
            CAVEAT: tried(
                "The same paths with two sets of rewards.",
                lemma_8.race,
                lemma_8.MANY_POLICIES,
                lemma_8.REWARDS,
            )
        },
    ),
)
