"""The law of the number of heads in n trials of a coin."""

import numpy as np

from mpe_core.arrays import Floats, Ints

_DEVIATIONS = 12


def law(trials: int, chance: float) -> tuple[Ints, Floats]:
    """The numbers of heads that are not out of the question, and their probabilities."""
    mean = trials * chance
    reach = _DEVIATIONS * (np.sqrt(mean * (1 - chance)) + 1)
    heads = np.arange(max(int(mean - reach), 0), min(int(mean + reach), trials) + 1)
    return heads, _masses(heads, trials, np.array([chance]))[0]


def clopper_pearson(heads: Ints, trials: int, alpha: float) -> tuple[Floats, Floats]:
    """The chances that put so many heads in neither tail of mass α/2. It misses at most α of the time."""
    # The upper end for the heads is one minus the lower end for the tails.
    counts, place = np.unique([heads, trials - heads], return_inverse=True)
    every, some = np.arange(trials + 1), np.maximum(counts, 1)
    low = (some - 0.5) / trials
    for _ in range(12):  # Newton's method. The tail's logarithm is concave in the chance's.
        mass = _masses(every, trials, low)
        tail = mass.sum(axis=1, where=every >= some[:, None])
        low *= (alpha / 2 / tail) ** (tail / (some * mass[np.arange(len(some)), some]))
    for_heads, for_tails = (low * (counts > 0))[place].reshape(2, *heads.shape)
    return for_heads, 1 - for_tails


def _masses(heads: Ints, trials: int, chances: Floats) -> Floats:
    """A row for each chance. The consecutive `heads` must hold all but a negligible part of the mass."""
    log_ways = np.append(0, np.cumsum(np.log((trials - heads[:-1]) / heads[1:])))
    log_odds = np.log(np.maximum(chances, 1e-300)) - np.log(np.maximum(1 - chances, 1e-300))
    log_mass = log_ways + np.outer(log_odds, heads - heads[0])
    mass = np.exp(log_mass - log_mass.max(axis=1, keepdims=True))
    return mass / mass.sum(axis=1, keepdims=True)
