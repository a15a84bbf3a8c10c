"""Which column plays which role. Messages name only known columns: the other names may be a log's text."""

from planner.errors import InputError
from planner.spelling import plain
from planner.traffic.formats import Layout, formats
from planner.traffic.options import NAMED_ROLES, Options
from planner.traffic.sources import Column, Source, nested_sql

MOST_NAMES_LISTED = 4
MEANINGS = {
    "time": "the time",
    "input": "the prompt's tokens",
    "output": "the answer's tokens",
    "cached": "the cached tokens",
    "requests": "the number of requests",
    "session": "the conversation",
}


def matching(source: Source, *names: str) -> list[Column]:
    """The least nested of the columns that have any of these names."""
    wanted = set(map(plain, names)) - {""}
    found = [
        column
        for column in source.columns
        if any(plain("".join(column.path[start:])) in wanted for start in range(len(column.path)))
    ]
    depth = min((len(column.path) for column in found), default=0)
    return [column for column in found if len(column.path) == depth]


def named(source: Source, name: str, option: str) -> Column:
    """The column that an option names."""
    found = [column for column in source.columns if column.name == name] or matching(source, name)
    if not found:
        raise InputError(f"{source.file.name} has no column '{name}', which --{option} names.")
    if len(found) > 1:
        raise InputError(f"{source.file.name} has several columns called '{name}'. Give its whole name, or rename one.")
    return found[0]


def layout_of(source: Source) -> Layout:
    return next(layout for layout in formats().layouts if all(matching(source, mark) for mark in layout.marks))


def _declared(source: Source, name: str) -> list[Column]:
    """A layout's column. A nested one may first appear after the sample, so it is read even if it was not seen."""
    if found := matching(source, name):
        return found[:1]
    path = tuple(name.split("."))
    if source.file.kind == "json" and len(path) > 1:
        return [Column(path, nested_sql("json", path), [])]
    return []


def for_role(source: Source, layout: Layout, options: Options, role: str) -> list[Column]:
    """The columns that add up to a role: those of an option, of the layout, or with a usual name."""
    if role in options.columns:
        return [named(source, options.columns[role], role)]
    if role in layout.columns:
        return [column for name in layout.columns[role] for column in _declared(source, name)]
    found = matching(source, *formats().usual_names.get(role, []))
    if len(found) > 1 and role in NAMED_ROLES:
        names = " and ".join(f"'{column.path[-1]}'" for column in found[:MOST_NAMES_LISTED])
        raise InputError(f"In {source.file.name}, {names} could each hold {MEANINGS[role]}. Choose with --{role}.")
    return found[:1]


def lacking(source: Source, roles: list[str]) -> InputError:
    """The error for a file that has no column for these roles."""
    wants = [f"{MEANINGS[role]} (such as {formats().usual_names[role][0]})" for role in roles]
    options = ", ".join(f"--{role} COLUMN" for role in roles)
    header = " If the file has no header row, add one." if source.file.kind == "csv" else ""
    return InputError(f"{source.file.name} has no column for {' or '.join(wants)}. Give {options}.{header}")
