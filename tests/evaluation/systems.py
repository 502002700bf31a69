"""Step functions, environments and logs with known values. None needs Gymnasium."""

import random

import numpy as np

from mpe_core import exact
from mpe_core.scenario.numbers import chance_value


class World:
    """A scenario's document, sampled one step at a time with none of the lab's samplers."""

    def __init__(self, scenario):
        self.truth = exact(scenario)
        self.states = {state: actions for layer in scenario.layers for state, actions in layer.items()}
        self.start = next(iter(scenario.layers[0]))
        only = {state: next(iter(actions)) for state, actions in self.states.items()}
        self.policies = {
            name: only | {s: c if isinstance(c, str) else chances(c) for s, c in policy.items()}
            for name, policy in scenario.policies.items()
        }
        drawing = self.truth.drawing
        self.setting = {"horizon": drawing.horizon, "returns": (drawing.low.min(), drawing.high.max())}
        self.calls = 0

    def step(self, state, action, rng):
        self.calls += 1
        left = rng.random()
        for outcome in self.states[state][action]:
            if (left := left - chance_value(outcome.p)) < 0:
                break
        return outcome.to, outcome.reward, outcome.to is None

    def environment(self, seen=lambda state: state):
        return Environment(self.step, self.start, seen)

    def covers(self, result):
        return bool(self.truth.covered(result.low, result.high).all())


def chances(choice):
    return {action: chance_value(chance) for action, chance in choice.items()}


class Environment:
    def __init__(self, step, start, seen=lambda state: state):
        self._step, self._start, self._seen = step, start, seen
        self.resets = 0

    def reset(self, seed=None):
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.resets += 1
        self._state = self._start(self._rng) if callable(self._start) else self._start
        return self._seen(self._state), {}

    def step(self, action):
        self._state, reward, done = self._step(self._state, action, self._rng)
        return None if done else self._seen(self._state), reward, done, False, {}


def logged(env, choose, episodes, seed, cut=lambda row: False):
    """Rows of (episode, state, action, reward, done). `choose(state, rows so far, rng)` may adapt."""
    rows, rng = [], random.Random(seed)
    for episode in range(episodes):
        (state, _), done = env.reset(seed=seed if episode == 0 else None), False
        while not done:
            action = choose(state, rows, rng)
            after, reward, done, _, _ = env.step(action)
            rows.append((episode, state, action, reward, done))
            if cut(rows[-1]):
                break
            state = after
    return rows


def as_csv(rows):
    return "episode,state,action,reward,done\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def coin_walk(state, action, rng):
    """Pays 1 with the chance that the action names. It never ends by itself."""
    return state + 1, float(rng.random() < action), False
