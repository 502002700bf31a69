import io
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mpe_core
from mpe_core import InputError
from mpe_core.importers import Remark, from_table
from mpe_core.importers.sources import Upload
from mpe_core.importers.table import read_table
from mpe_core.scenario.reader import parse

HEADER = "state,action,next state,probability,reward\n"


def each_line(change):
    return lambda table: "".join(change(line) + "\n" for line in table.splitlines())


SAVED_AS = {
    "plain": str,
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs": lambda t: t.replace(",", "\t"),
    "Windows": lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "sp and Pr": lambda t: t.replace(HEADER, "s,a,sp,Pr,R\n"),
    "notes": lambda t: (
        t.replace("reward\n", "reward,checked\n# 2 of 3\n") + ",,,,,ok\nAsk about frost,,,,,\n"
    ),
    "old Mac": lambda t: t.replace("\n", "\r").encode(),
    "quoted": each_line(lambda line: ", ".join(f'"{cell}"' for cell in line.split(","))),
    "upper case": lambda t: t.replace(HEADER, "STATE ,Action,NEXT_STATE,Probability,Reward (€)\n"),
    "CRAAM": lambda t: t.replace(HEADER, "idstatefrom,idaction,idstateto,probability,reward\n"),
    "reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "extra column": each_line(lambda line: f"remark,{line},"),
    "empty rows": lambda t: t.replace("\n", "\n,,,,\n \n"),
    "title": lambda t: 'A "garden; state, action\n\n' + t,
    "percentages": lambda t: t.replace("0.75", "75%").replace("0.25", "25 %"),
    "percent heading": lambda t: re.sub(
        r"([\d.]+)(,[-\d.]+\n)", lambda m: f"{float(m[1]) * 100}{m[2]}", t.replace("bility", "bility (%)")
    ),
    "fractions": lambda t: t.replace("0.75", "3/4").replace("-1", "−1"),
    "accents": lambda t: t.replace("dry", "se\u0301ché", 1).replace("dry", "séché"),
    "Markdown": lambda t: each_line(lambda line: f"| {line.replace(',', ' | ')} |")(t) + "|---|---|\n```\n",
    "indices as floats": lambda t: (
        t.replace("\ndry", "\n0").replace("\nlush", "\n1").replace("dry", "0.0").replace("lush", "1.00e+00")
    ),
    "open file": io.StringIO,
    "DataFrame": lambda t: pd.read_csv(io.StringIO(t)),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_tables_as_people_save_them(form, garden, values):
    found = values(from_table(SAVED_AS[form](garden), horizon=2))
    # Uniform: a step from dry is worth −0.25, so ½(0.5 − 0.25) + ½(−1 + 0.75 × 4 − 0.25 × 0.25).
    assert found == pytest.approx({"optimal": 2.125, "uniform": 1.09375})


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,go,a,0.7,1\na,go,b,0.2,2\na,go,c,0.1,3\n", 1.4),
        ("a,go,a,0.33333,0\na,go,b,0.33333,3\na,go,c,0.33333,3\na,go,d,0,1000\n", 2),
        ("a,go,a,0.25,4\na,go,a,0.25,4\na,go,a,0.5,0\n", 2),
    ],
)
def test_sums_near_one(rows, expected, values):
    scenario = from_table(HEADER + rows, horizon=1)
    assert values(scenario)["optimal"] == pytest.approx(expected, abs=1e-12)
    assert mpe_core.exact(scenario).drawing.high.max() <= 4


@pytest.mark.parametrize("sixth", ["0.17", "0.167", "0.1667", "16.7%"])
def test_a_rounded_die(sixth, values):
    with pytest.warns(Remark, match="1 to the digits given"):
        die = from_table(HEADER + "".join(f"a,roll,a,{sixth},{face}\n" for face in range(1, 7)), horizon=1)
    assert values(die)["optimal"] == pytest.approx(3.5)


def test_costs_are_negative_rewards(values):
    with pytest.warns(Remark, match="Costs are read as negative rewards"):
        scenario = from_table("s,a,to,p,cost\nx,go,y,1,2\nx,stay,x,1,4\ny,go,x,1,3\n", horizon=2)
    assert values(scenario)["optimal"] == -5


def test_the_user_names_the_other_headings(garden, values):
    table = "Mein Garten\n" + garden.replace(HEADER, "Zustand,Aktion,Ziel,Anteil,Ertrag (€)\n")
    column = {"state": "Zustand", "action": "aktion", "next": "Ziel", "probability": "Anteil"}
    assert values(from_table(table, horizon=2, column=column | {"reward": "Ertrag (€)"}))["optimal"] == 2.125
    assert values(from_table(table, horizon=1, column=column | {"cost": "Ertrag (€)"}))["optimal"] == 1
    with pytest.raises(InputError, match="no column “reward”"):
        from_table(garden, horizon=2, column={"reward": "gain"})
    with pytest.raises(InputError, match="cannot hold “colour”"):
        from_table(garden, horizon=2, column={"colour": "state"})


MOVES = "s,a,to,p\nx,go,y,1\nx,quit,out,1\ny,go,x,1\n"


@pytest.mark.parametrize(
    ("rewards", "expected"),
    [
        ("state,reward\nx,2\ny,3\n", 5),
        ("state;action;reward\nx;quit;7,5\ny;go;3\n", 7.5),
        ("next state,reward\ny,4\nout,1\n", 4),
        ("s,a,s',r\nx,go,y,1\nx,go,x,50\ny,go,x,2\n", 3),
        ("action,cost\ngo,1\nquit,3\n", -2),
    ],
)
def test_rewards_in_a_table_of_their_own(rewards, expected, values):
    assert values(from_table(MOVES, rewards=rewards, horizon=2))["optimal"] == expected


@pytest.mark.parametrize(
    ("rewards", "message"),
    [
        ("state,reward\nz,2\n", "Line 2.*have no “z”"),
        ("state,reward\nx,2\nx,3\n", "Line 3 repeats the state of line 2"),
        ("state,reward\nout,2\n", "“out” ends the episode.*next state"),
        ("reward\n2\n", "at least one of the columns"),
        ("state,move,reward\nx,quit,2\n", "“move”.*--column"),
        ("state,gain\nx,2\n", "no column “reward”"),
    ],
)
def test_bad_tables_of_rewards(rewards, message):
    with pytest.raises(InputError, match=message):
        from_table(MOVES, rewards=rewards, horizon=2)


@pytest.mark.parametrize(
    ("state", "spelt"),
    [
        ("S2", "s2"),
        ("(0, 1)", "(0,1)"),
        ("(0, 1)", "[0 1]"),
        ("s2", "s_02"),
        ("2", "2.0"),
        ("far end", "FarEnd"),
    ],
)
def test_a_next_state_spelt_differently_does_not_end_the_episode(state, spelt):
    with pytest.raises(InputError, match=f"line 2.*“{re.escape(spelt)}”.*“{re.escape(state)}”"):
        from_table(HEADER + f'home,go,"{spelt}",1,1\n"{state}",go,home,1,5\n', horizon=4)


@pytest.mark.parametrize(("state", "terminal"), [("1 12", "11 2"), ("1", "-1"), ("1.5", "15"), ("s", "s'")])
def test_names_that_only_look_a_little_alike_stay_apart(state, terminal, values):
    assert values(from_table(HEADER + f"{state},go,{terminal},1,1\n", horizon=4))["optimal"] == 1


def test_the_other_numbers_tell_a_decimal_comma(values):
    table = HEADER.replace(",", ";") + "a;go;a;0,500;1,250\na;go;a;0,500;0,750\n"
    assert values(from_table(table, horizon=1))["optimal"] == 1


def test_done_ends_the_episode_though_the_table_goes_on(values):
    table = HEADER.strip() + ",done\na,go,a,0.5,1,TRUE\na,go,a,0.25,1,\na,go,,0.25,1,1\n"
    assert values(from_table(table, horizon=2))["optimal"] == 1.25


def test_a_state_with_no_rows_ends_the_episode_and_is_listed(garden, values):
    table = garden.replace("water,lush", "water,lsuh")
    scenario = from_table(table, horizon=2)
    assert values(scenario)["optimal"] == 1
    assert "end the episode: “lsuh”" in scenario.description
    assert "Line 3 leads to “lsuh”. Did you mean “lush”?" in read_table(table).notes


def test_a_start_that_nothing_leads_to_is_remarked_only_if_it_is_like_another_state():
    assert not read_table(HEADER + "visit,go,cart,1,0\ncart,go,cart,1,1\n").notes
    assert (
        "only start there: “**cart**”"
        in read_table(HEADER + "**cart**,go,cart,1,0\ncart,go,cart,1,1\n").notes[0]
    )


def test_names_that_differ_by_case_can_be_two_states(values):
    table = HEADER + "a,go,A,1,1\nA,go,a,1,2\n"
    assert values(from_table(table, horizon=3))["optimal"] == 4
    assert "are read as two states" in read_table(table).notes[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HEADER + "a,go,a,0.9,0\na,go,b,0.9,0\n", r"“a”, action “go” \(lines 2, 3\).*sum to 1.8"),
        (HEADER + "a,go,a,0.5,0\na,go,b,0.5,0\n" * 2, "sum to 2.*repeated on lines 4, 5"),
        ((HEADER + "a,go,a,1,0\n") * 2, "repeated on line 4"),
        (HEADER + "a,go,a,1.5,0\na,go,b,-0.5,0\n", r"\(line 3\): the probability -0.5 is out of range"),
        (
            "idstatefrom,idaction,idoutcome,idstateto,probability,reward\n0,0,0,0,1,1\n0,1,1,0,1,1\n",
            "idoutcome.*several models.*line 3",
        ),
        (HEADER + "\na,go,a,1,n/a\n", "Line 3, column “reward”: “n/a” is not a number"),
        (HEADER + '"two\nlines",go,a,1,0\na,go,a,1,\n', "Line 4, column “reward”: the cell is empty"),
        (HEADER + "a,go,a,1,1e200\n", "line 2.*reward"),
        (HEADER + "a,go,a,1,0,5\n", "Line 2 has 6 cells"),
        (HEADER + 'a,go,a,1,"1,000"\n', "Line 2.*could mean 1000 or 1.000"),
        (HEADER.replace(",", ";") + "a;go;a;0,5;1.000\na;go;b;0,5;0\n", "Line 2.*could mean 1000 or 1,000"),
        (HEADER + "a,go,,1,0\n", "Line 2 has no next state"),
        (HEADER + "Dry,go,dry,1,0\ndry,stay,dry,1,0\n", r"“Dry” \(line 2\) and “dry” \(line 3\)"),
        (HEADER.strip() + ',note\na,go,a,1,0,"oops\na,stay,a,1,9,\n', "Line 2.*quotation marks"),
        (HEADER.strip() + ",done\na,go,a,1,0,maybe\n", "Line 2.*neither true nor false"),
        (HEADER.strip() + ",Reward\na,go,a,1,0,1\n", "two columns “reward”"),
        (HEADER.replace("reward", "gain") + "a,go,a,1,0\n", "no column “reward”.*“gain”.*--column reward="),
        ("s,a,to,p\na,go,a,1\n", "no column “reward”.*--rewards"),
        (HEADER + "a,go,a,0.7,0\na,go,b,0.29,0\n", "sum to 0.99"),
        (HEADER + "a,go,a,0.1667,0\n" * 5 + "a,go,b,0.1657,0\n", "sum to 0.9992"),
        (HEADER + "a,go,a,0.01,0\n" * 90, "sum to 0.9"),
        (HEADER + "a,go,a,1,0\nb;go on;a;1;0\n", "Line 3"),
        (HEADER + "a,go,a,1,3\nGrand total,,,,3\n", "Line 3"),
        ("a,go,b,1,2\nb,to,a,1,3\n", "no header: line 1 holds numbers"),
        ("s,a,p_x,p_y,r\nx,go,0,1,2\ny,go,1,0,3\n", "wide table.*“p_x”, “p_y”"),
        (b'{"rows": [{"state": "x", "action": "go"}]}', "a record for each transition.*to_csv"),
        (b"MATLAB 5.0 MAT-file\x89", "MATLAB file.*loadmat"),
        (b"\x80\x04\x95", "pickle"),
        ("discount: 1\nstates: x y\nactions: go\nT: go\nidentity\n", "Cassandra"),
        (HEADER, "no rows"),
        (b"", "empty"),
        ((HEADER + "é,go,é,1,0\n").encode("latin-1"), "Line 2 is not UTF-8"),
    ],
)
def test_refusals_name_the_place_and_the_cause(table, message):
    with pytest.raises(InputError, match=message):
        from_table(table, horizon=2)


CELLS = st.sampled_from(
    ["a", "A", "b", "1", "1.0", "0", "0.5", "0,5", "50%", "1/0", "-1", "1e308", "nan", "", '"', "\n", "'="]
)
NAMES = st.sampled_from(["a", "A", "b", "1", "1.0", "a@1"]) | st.text(max_size=2)
ROWS = st.lists(CELLS | st.text(max_size=3), max_size=7) | st.tuples(NAMES, NAMES, NAMES, st.just("1"), CELLS)


@pytest.mark.slow
@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(
    st.builds(
        lambda rows, separator: HEADER.replace(",", separator) + "\n".join(map(separator.join, rows)),
        st.lists(ROWS, max_size=4),
        st.sampled_from(",;\t"),
    )
    | st.binary()
)
def test_any_input_is_refused_or_gives_a_finished_scenario(data):
    try:
        scenario = from_table(Upload("table", data), horizon=3)
    except InputError as error:
        assert str(error)
    else:
        best, uniform = mpe_core.exact(parse(scenario.to_json())).values
        assert best >= uniform - 1e-9 * abs(uniform)
