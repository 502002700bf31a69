"""Section 5 of the paper and its Theorem 19, in our words."""

from functools import partial

from mpe_ui.lessons import episodes, figure_4
from mpe_ui.lessons.close_reading import figures, guarantees, round_robin
from mpe_ui.lessons.paper import experiments
from mpe_ui.lessons.paper.entry import CAVEAT, Entry, tried

_TERMS = (
    r"The bound's two terms on Figure 4, with all that $\tilde O$ hides taken as 1, so only their shapes "
    "compare with the points. Each point is one run of our version."
)

ENTRIES = (
    Entry(
        "Algorithm 3",
        "An oracle made of episodes",
        r"""
        It has a set of states $G$, a policy $g(s)$ for each of them, and a limit $c_{\max}$. Asked for
        $(s,a)$, it answers $s_\bot$ at once if $s$ is outside $G$. Otherwise it runs episodes of $g(s)$ until
        one gets to $s$, plays $a$, and answers with the next state. When the episodes pass $c_{\max}$, it
        gives up and answers $s_\bot$.
        """,
        tried("The way to the hardest state of Figure 4.", figure_4.the_way, figure_4.GUIDES),
        "Giving up biases the estimate: see Lemma 10.",
    ),
    Entry(
        "Algorithm 4",
        "Finding the states",
        r"""
        Let $\ell = \log(c/\delta)$, with $c = O(\log^2(SK/\varepsilon\delta))$. Hold out $10\ell/\varepsilon$
        episodes of each policy. Then, for $i = 0, 1, 2, \dots$

        1. Run $2^i$ episodes of each policy.
        2. Let $G$ be the states that some policy visited at least $2\ell$ times, and $g(s)$ the policy that
           visited $s$ most.
        3. Return $g$ if, for every policy, at most $10\ell/3$ of its held-out episodes leave $G$.
        """,
        tried(
            "The phases, on an MDP with rare states. Dashed states are outside $G$.",
            episodes.finding_states,
            episodes.PHASE,
        ),
        "We need a larger $c$, for a union bound over all states, policies and phases. Only logarithms "
        "change.",
        {CAVEAT: guarantees.ALGORITHM_4},
    ),
    Entry(
        "Lemma 9",
        "What Algorithm 4 finds",
        r"""
        With probability $1 - O(\delta)$, Algorithm 4 ends after

        $$
        O\!\left(\frac{SK}{\varepsilon} \log\frac{\log(SK/\varepsilon)}{\delta}\right)
        $$

        episodes, and two things hold. An episode of any target policy leaves $G$ with probability at most
        $\varepsilon$. And for each $s$ in $G$, the policy $g(s)$ gets to $s$ with at least $1/36$ of the
        probability $d^{\max}(s)$ that the best target policy has.
        """,
        tried(
            "One run of Algorithm 4, judged with the true probabilities.",
            experiments.escapes,
            experiments.ESCAPE,
        ),
    ),
    Entry(
        "Lemma 10",
        "The bias of Algorithm 3",
        r"""
        Suppose that every target policy leaves $G$ with probability at most $\varepsilon$. Then the oracle of
        Algorithm 3 has a bias of at most $H\varepsilon$.
        """,
        guarantees.LEMMA_10,
        r"This counts leaving $G$, but not giving up after $c_{\max}$ tries. It needs a generous $c_{\max}$.",
    ),
    Entry(
        "Theorem 11",
        "The cost with episodes only",
        r"""
        Run Algorithm 4 with the accuracy $\varepsilon/2H$, and then Algorithm 1 with
        $(\varepsilon/2, \delta)$ and the oracle of Algorithm 3. With probability at least
        $1 - O(\delta)$, all intervals hold, each has a size of at most $\varepsilon$, and the episodes number

        $$
        \tilde O\biggl(\frac{H^2}{\varepsilon^2}\, \mathbb{E}\sum_{(s,a)} \frac{1}{d^{\max}(s)}
        + \frac{SH^2K}{\varepsilon}\biggr) .
        $$

        The sum is over the pairs that are played in one coupled round, and $d^{\max}(s)$ is the greatest
        probability with which a target policy gets to $s$.
        """,
        tried(_TERMS, partial(experiments.episode_bound, 11), experiments.POLICIES),
        r"With constants that make the proof go through, plain Monte Carlo is cheaper until $\varepsilon$ is "
        "small. The caveat of Lemma 10 applies too.",
        {
            CAVEAT: tried(
                "The episodes on Figure 2, as a multiple of Monte Carlo's.",
                episodes.paying_off,
                episodes.MANY_POLICIES,
            )
        },
    ),
    Entry(
        "Theorem 12",
        "Learning to reach a state",
        r"""
        Let $\mathfrak{d}(s) \ge d^{\max}(s)$ be the greatest probability of getting to $s$, for any policy
        that keeps to $G$ and to actions that some target policy plays. There is an oracle with a bias of
        $O(\varepsilon)$ with which, with probability $1 - \delta$, Algorithm 1 takes at most

        $$
        \tilde O\biggl(\frac{H^2}{\varepsilon^2}\, \mathbb{E}\sum_{(s,a)} \frac{1}{\mathfrak{d}(s)}
        + \frac{KH^4S^4}{\varepsilon}\biggr)
        $$

        episodes. The sum is that of Theorem 11.
        """,
        tried(_TERMS, partial(experiments.episode_bound, 12), experiments.POLICIES),
        r"The lower-order term is $H^2S^3$ times Theorem 11's, so the bound improves on it only for a tiny "
        r"$\varepsilon$. The proof learns the ways with the ORLC algorithm. Ours is built in its manner, and "
        "costs far less on Figure 4 than that term.",
    ),
    Entry(
        "Figure 4",
        "Theorem 12 can beat Theorem 11",
        r"""
        Only $\pi_1$ is sure to reach $s_2'$, and it goes on to $s_{33}$. The others come to $s_2'$ once
        in $K$ episodes and go on to $s_{32}$, where each has an action of its own. So $D = O(1)$ and
        $d^{\max}(s_{32}) = 1/K$, but $\mathfrak{d}(s_{32}) = 1$. The leading term is
        $\tilde O(K/\varepsilon^2)$ in Theorem 11, and $\tilde O(1/\varepsilon^2)$ in Theorem 12.
        """,
        tried("The episodes in a round, for both oracles.", figure_4.rounds, figure_4.POLICIES),
        "The text gives both branches of the others' first action the probability $1 - 1/K$. The one to "
        "$s_2'$ must have $1/K$.",
        {CAVEAT: figures.FIGURE_4},
    ),
    Entry(
        "Theorem 19",
        "The error of round-robin",
        r"""
        This is from Appendix B.5. After $n$ episodes of round-robin, an algorithm can guarantee, up to a
        constant factor,

        $$
        \begin{aligned}
        \mathbb{E}(\hat v_k - v_k)^2 &\lesssim \frac{HK}{n} \Bigl(1 + \sqrt{KS/n}\Bigr) M_k \\
        &\quad + K^4H^3S / n^2, \\
        M_k &= \sum_{h=1}^{H} \mathbb{E}_{\pi_k} \frac{d_k(s_h,a_h)}{\sum_j d_j(s_h,a_h)} .
        \end{aligned}
        $$

        With probability $1 - \delta$, the right-hand side can be estimated up to constant factors.
        """,
        round_robin.BOUND,
        "We find that the bound fails as printed, as does the rate of Section 3.3 that it builds on. When "
        "all the variance sits at pairs that policies do not share, the error exceeds it by a factor that "
        "grows with $K = H$.",
        {"The counterexample": tried("With two policies and three layers.", round_robin.setting)},
    ),
)
