import json
import subprocess
import sys

import gymnasium
import pytest

import mpe_core
from mpe_core import InputError
from mpe_core.importers import Remark, from_file, from_gymnasium, read_model
from mpe_core.importers.gym import built_in_environments
from mpe_core.scenario.document import Outcome


def backward_induction(env, horizon):
    table = env.unwrapped.P
    value = dict.fromkeys(table, 0)
    for _ in range(horizon):
        value = {
            state: max(
                sum(p * (r + (0 if done else value[to])) for p, to, r, done in row) for row in rows.values()
            )
            for state, rows in table.items()
        }
    return sum(chance * value[state] for state, chance in enumerate(env.unwrapped.initial_state_distrib))


@pytest.mark.parametrize(("name", "expected"), [("FrozenLake-v1", 0.7441902878), ("CliffWalking-v1", -13)])
def test_known_optimal_values(name, expected, values):
    assert values(from_gymnasium(gymnasium.make(name), horizon=100))["optimal"] == pytest.approx(
        expected, abs=1e-10
    )


@pytest.mark.parametrize("name", built_in_environments())
def test_every_built_in_environment(name, values):
    expected = backward_induction(gymnasium.make(name), 16)
    assert values(from_file(f"gymnasium:{name}", horizon=16))["optimal"] == pytest.approx(expected)


def test_the_table_as_json_gives_the_same_scenario(tmp_path):
    env = gymnasium.make("FrozenLake-v1")
    path = tmp_path / "FrozenLake-v1.json"
    path.write_text(json.dumps(dict(reversed(env.unwrapped.P.items()))))
    assert from_file(path, horizon=8) == from_gymnasium(env, horizon=8)


def test_repeats_add_up_and_rewards_stay_apart():
    row = [(0.25, 0, 1, False), (0.25, 0, 5, False), (0.25, 0, 1.0, False), (0.25, 0, 2, True)]
    scenario = from_gymnasium({0: {0: row}}, horizon=2)
    assert scenario.actions_of("0@1")["0"] == (
        Outcome("0@2", 0.5, 1),
        Outcome("0@2", 0.25, 5),
        Outcome(None, 0.25, 2),
    )
    drawing = mpe_core.exact(scenario).drawing
    assert (drawing.low.min(), drawing.high.max()) == (2, 10)


def test_states_may_be_tuples(values):
    table = {(0, 0): {"up": [(1, (0, 1), 1, False)]}, (0, 1): {"up": [(1, (0, 1), 3, False)]}}
    assert values(from_gymnasium(table, horizon=2))["optimal"] == 4
    assert values(from_gymnasium(table, horizon=2, start=(0, 1)))["optimal"] == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"0": {"0": [1, 0, 0, false]}}', "“0”, action “0”: each outcome"),
        ('{"0": {"0": [[0.9, 0, 0, false], [0.9, 0, 1, false]]}}', "sum to 1.8"),
        ('{"0": {"0": [[1, 0, NaN, false]]}}', "not a number"),
        ('{"0": {"0": [[1, null, 0, false]]}}', "needs a next state"),
        ('{"0": 3}', "must hold actions"),
        ('{"0": {}, "0": {}}', "written twice"),
        ("{}", "no transitions"),
        ('{"format": 1, "layers": []}', "scenario file already"),
    ],
)
def test_bad_json_tables(text, message):
    with pytest.raises(InputError, match=message):
        read_model(text.encode())


def test_environments_without_a_whole_table_are_refused():
    with pytest.raises(InputError, match="no transition table"):
        from_gymnasium(gymnasium.make("Blackjack-v1"), horizon=2)
    taxi = next(name for name in built_in_environments() if name.startswith("Taxi"))
    with pytest.raises(InputError, match="fickle"):
        from_gymnasium(gymnasium.make(taxi, fickle_passenger=True), horizon=2)
    with pytest.raises(InputError, match="Did you mean “FrozenLake-v1”"):
        from_gymnasium("FrozenLake", horizon=2)


def test_importing_the_package_is_cheap():
    code = "import sys, mpe_core.importers; print({'pandas', 'scipy', 'gymnasium'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


class Corridor(gymnasium.Env):
    """Made at home in the style of old Gym. State 0 is the goal, and a step costs 1."""

    observation_space, action_space = gymnasium.spaces.Discrete(3), gymnasium.spaces.Discrete(1)

    def __init__(self, **start):
        self.P = {s: {0: [(1.0, max(s - 1, 0), -1.0 if s else 0.0, s <= 1)]} for s in range(3)}
        vars(self).update(start)


def test_the_start_distribution_of_older_environments(values):
    assert values(from_gymnasium(Corridor(isd=[0, 0.25, 0.75]), horizon=5))["optimal"] == -1.75
    with pytest.warns(Remark, match="episodes start in its first state"):
        from_gymnasium(Corridor(), horizon=5)


def test_a_table_under_p_beside_other_keys(values, tmp_path):
    saved = {"P": Corridor().P, "nS": 3, "isd": [0, 0, 1], "gamma": 0.5, "author": "A"}
    (tmp_path / "env.json").write_text(json.dumps(saved))
    scenario = from_file(tmp_path / "env.json", horizon=5)
    assert values(scenario)["optimal"] == -1.5
    assert "not used: “author”" in scenario.description
    state_named_p = {"P": {"go": [[1, "Q", 2, False]]}, "Q": {"go": [[1, "P", 3, False]]}}
    assert read_model(json.dumps(state_named_p).encode()).state_names == ["P", "Q"]


class Bonus(gymnasium.wrappers.TimeLimit):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward + 1, *rest


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: gymnasium.wrappers.TransformReward(env, lambda reward: 10 * reward),
        lambda env: gymnasium.wrappers.TransformAction(env, lambda action: 3 - action, env.action_space),
        gymnasium.wrappers.FlattenObservation,
        lambda env: Bonus(env, 50),
    ],
)
def test_a_wrapper_that_changes_the_steps_is_refused(wrap):
    env = gymnasium.wrappers.RecordEpisodeStatistics(wrap(gymnasium.make("FrozenLake-v1")))
    with pytest.raises(InputError, match=f"wrapper {type(env.env).__name__} .*mpe_core.evaluate"):
        from_gymnasium(env, horizon=8)


def test_a_wrapper_that_only_watches_is_no_obstacle():
    lake = gymnasium.make("FrozenLake-v1")
    watched = gymnasium.Wrapper(gymnasium.wrappers.RecordEpisodeStatistics(lake))
    assert from_gymnasium(watched, horizon=8).layers == from_gymnasium(lake, horizon=8).layers
