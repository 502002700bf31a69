"""The samplers as their definitions read, one draw at a time."""

import random
from collections import defaultdict
from functools import cache

from tests.reference.enumeration import action_law, invert, outcome_law, start_of


class Literal:
    def __init__(self, scenario, seed=0):
        def in_floats(law):
            return [(item, float(chance)) for item, chance in law]

        self.rng = random.Random(seed)
        self.start = start_of(scenario)
        self.names = list(scenario.policies)
        self.actions = cache(
            lambda name, state: in_floats(action_law(scenario, scenario.policies[name], state))
        )
        self.outcomes = cache(lambda pair: in_floats(outcome_law(scenario, *pair)))

    def draw(self, pair):
        return invert(self.outcomes(pair), self.rng.random())

    def play(self, name, state, uniform):
        return state, invert(self.actions(name, state), uniform)

    def episode(self, name, draw):
        """(pair, outcome) for each step."""
        state = self.start
        while state is not None:
            pair = self.play(name, state, self.rng.random())
            outcome = draw(pair)
            yield pair, outcome
            state = outcome.to

    def coupled(self, rounds):
        """Algorithm 2. Like the next two, it gives each policy's summed returns and the draws made."""
        totals, calls = dict.fromkeys(self.names, 0), 0
        for _ in range(rounds):
            states = dict.fromkeys(self.names, self.start)
            while states:
                uniforms, active = defaultdict(self.rng.random), defaultdict(list)
                for name, state in states.items():
                    active[self.play(name, state, uniforms[state])].append(name)
                states = {}
                for pair, members in active.items():
                    outcome = self.draw(pair)
                    calls += 1
                    for name in members:
                        totals[name] += outcome.reward
                        if outcome.to is not None:
                            states[name] = outcome.to
        return tuple(totals.values()), calls

    def independent(self, rounds):
        steps = [
            [step for _ in range(rounds) for step in self.episode(name, self.draw)] for name in self.names
        ]
        return tuple(sum(outcome.reward for _, outcome in own) for own in steps), sum(map(len, steps))

    def pooled(self, rounds):
        """A policy's j-th visit to a pair reads entry j of the pair's tape."""
        tapes = defaultdict(list)

        def total(name):
            visits = defaultdict(int)

            def read(pair):
                visits[pair] += 1
                if len(tapes[pair]) < visits[pair]:
                    tapes[pair].append(self.draw(pair))
                return tapes[pair][visits[pair] - 1]

            return sum(outcome.reward for _ in range(rounds) for _, outcome in self.episode(name, read))

        return tuple(map(total, self.names)), sum(map(len, tapes.values()))

    def seek(self, name, pair, most_tries):
        """Algorithm 3: (the outcome, or None after giving up, and the episodes used)."""
        for tries in range(1, most_tries + 1):
            if any(state == pair[0] for (state, _), _ in self.episode(name, self.draw)):
                return self.draw(pair), tries
        return None, most_tries
