"""Which column of a transition table holds what."""

from collections.abc import Mapping, Sequence
from itertools import islice

from mpe_core.errors import InputError, quoted
from mpe_core.importers.names import skeleton, some, tidy
from mpe_core.importers.sheet import Sheet, heading, is_number, positions, read_sheet

# Where a table has two headings of one line, the earlier is used.
HEADINGS = {
    "state": "state idstatefrom statefrom fromstate currentstate from source s",
    "action": "action idaction a",
    "next state": "nextstate idstateto stateto tostate newstate successor state' next to target s' snext "
    "sprime sp",
    "probability": "probability transitionprobability prob proba chance p pr",
    "reward": "reward rewards immediatereward r",
    "cost": "cost costs immediatecost",
    "done": "done terminated terminal isdone isterminal",
    "model": "idoutcome idmodel",
}
KEYS = ("state", "action", "next state")
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks", "description"}
REQUIRED = (*KEYS, "probability", "reward")


class MissingColumns(InputError):
    """The user can mend this by saying which of the `spare` headings hold the `missing` roles."""

    missing: Sequence[str] = ()
    spare: Sequence[str] = ()


def find_columns(
    text: str, needed: Sequence[str], named: Mapping[str, str], optional: Sequence[str]
) -> tuple[Sheet, dict[str, int]]:
    """The sheet, and the position of each role in its header. Costs stand in for rewards."""
    given = {_role(role): skeleton(title) for role, title in named.items()}
    roles = {*needed, *optional, *["cost"] * ("reward" in needed)}

    def found(cells: list[str]) -> dict[str, int]:
        titles = [skeleton(cell) for cell in cells]
        chosen = {role: titles.index(title) for role, title in given.items() if title in titles}
        guessed = {r: at for r, at in positions(cells, HEADINGS).items() if at not in chosen.values()}
        if given.keys() & {"reward", "cost"} or "reward" in guessed:
            guessed.pop("cost", None)
        if "cost" in given:
            guessed.pop("reward", None)
        both = {role: at for role, at in guessed.items() if role not in given} | chosen
        return {role: at for role, at in both.items() if role in roles}

    def score(cells: list[str]) -> int:
        # A state named “a” or “to” does not make a header of a row with numbers in it.
        known = len(found(cells))
        wide = sum(map(bool, cells)) >= len(needed)
        return wide if known < 3 and sum(map(is_number, cells)) > 1 else 2 * known + wide

    sheet = read_sheet(text, score)
    columns = found(sheet.header)
    filled = {"reward" if role == "cost" else role for role in columns}
    if missing := [role for role in needed if role not in filled]:
        raise _refusal(sheet, columns, missing)
    if "state" in needed and (absent := [role for role in given if role in roles - columns.keys()]):
        raise _refusal(sheet, columns, absent)
    if "state" not in needed:
        _refuse_unknown_keys(sheet, columns)
    names = [heading(cell) for cell in sheet.header]
    for role, at in columns.items():
        if role not in given and names.count(names[at]) > 1:
            raise InputError(
                f"The header on line {sheet.header_line} has two columns {quoted(role)}. Keep one."
            )
    return sheet, columns


def _refuse_unknown_keys(sheet: Sheet, columns: Mapping[str, int]) -> None:
    """In a table of rewards, a column that is skipped could be the action, and change every row's meaning."""
    spare = [title for title in sheet.headings_but(columns.values()) if heading(title) not in REMARKS]
    if spare and not columns.keys() >= set(KEYS):
        raise InputError(
            f"The rewards may depend on the column {some(spare)}. "
            "Name it with --column, such as --column action=HEADING, or remove it."
        )


def _role(name: str) -> str:
    if not (role := next(iter(positions([name], HEADINGS)), "")):
        raise InputError(
            f"A column cannot hold {quoted(name)}. "
            "It holds state, action, next, probability, reward, cost or done."
        )
    return role


def _refusal(sheet: Sheet, columns: Mapping[str, int], missing: list[str]) -> InputError:
    expected, spare = ",".join(REQUIRED), sheet.headings_but(columns.values())
    if sum(map(is_number, sheet.header)) > 1 and len(columns) < 2:
        return InputError(
            f"The table has no header: line {sheet.header_line} holds numbers. "
            f"Add a first line that names its columns, such as {quoted(expected)}."
        )
    if not columns and len(spare) < 4:
        return InputError(
            f"No header was found. A transition table has the columns {', '.join(REQUIRED)} and "
            "optionally done, separated by commas, semicolons or tabs."
        )
    if "state" in columns and {"next state", "probability"} <= set(missing):
        states = tuple(tidy(cells[columns["state"]]) for _, cells in islice(sheet.rows(), 100))
        if len(wide := [title for title in spare if title.rstrip(")]").endswith(states)]) > 1:
            return InputError(
                f"This is a wide table, with a column for each next state ({some(wide, 3)}), which is not "
                f"read. Give each next state a row of its own (pandas.melt does), under {quoted(expected)}."
            )
    flags = " ".join(f"--column {role.split()[0]}=HEADING" for role in missing)
    ways = [f"If it is among {some(spare)}, name it with {flags}."] if spare else []
    if missing == ["reward"] and "probability" in columns:
        ways.append("If the rewards are in a file of their own, give it with --rewards.")
    error = MissingColumns(
        " ".join([f"The header on line {sheet.header_line} has no column {some(missing)}.", *ways])
    )
    error.missing, error.spare = missing, spare
    return error
