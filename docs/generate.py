"""Write the pages that come from the declarations: python docs/generate.py"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import planner
from planner.formula import Cell, Input, Scalars, Table
from planner.formula.excel import spell
from planner.formula.table import formula_for
from planner.scenario.fields import Listed, Named, Node, shown
from planner.scenario.schema import SCHEMA
from planner.scenario.validate import adapter
from planner.workbook.write import lay_out

DOCS = Path(__file__).parent
KEYS_START = "<!-- The rest of this page is written by docs/generate.py. -->"
FORMULAS_HEAD = """# Formulas

Every quantity that the workbook works out, with its formula. `docs/generate.py` writes this page from the declarations
in `planner/rules`. A plain name is a column of the same row, or an assumption. `table.column[row]` is a look-up, and
`table.column` a whole column. Of neighbouring columns that come from one rule, the second stands for all.
"""


class Readable:
    """Addresses for a reader, in place of cells."""

    def __init__(self, own: type[Table]) -> None:
        self.own = own

    def has(self, table: type[Table]) -> bool:
        return True

    def cell(self, cell: Cell) -> str:
        return self.whole(cell) if issubclass(cell.table, Scalars) and cell.table is not self.own else cell.name

    def whole(self, cell: Cell) -> str:
        return f"{cell.table.prefix}.{cell.name}".lstrip(".")

    def lookup(self, cell: Cell, position: str) -> str:
        return f"{self.whole(cell)}[{position}]"


def _row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def _keys(node: Node, path: str) -> Iterator[str]:
    match node:
        case dict():
            for key, item in node.items():
                yield from _keys(item, f"{path}.{key}".lstrip("."))
        case Named(item):
            yield from _keys(item, f"{path}.NAME".lstrip("."))
        case Listed(item):
            yield from _keys(item, f"{path}[]")
        case Input():
            choices = "" if callable(node.choices) else ", ".join(f"`{choice}`" for choice in node.choices)
            default = "" if node.default is None else f"`{shown(node.default, node)}`"
            meaning = f"{node.label}. {node.meaning}" if node.label else node.meaning
            yield _row(f"`{path}`", choices or node.unit.symbol.replace("choice", "name"), default, meaning)


def scenario_page() -> str:
    lines = [(DOCS / "scenario.md").read_text("utf-8").partition(KEYS_START)[0] + KEYS_START]
    sections = {"Top level": {key: node for key, node in SCHEMA.items() if isinstance(node, Input)}}
    sections |= {f"`{key}`": node for key, node in SCHEMA.items() if key not in ("calculator", "compare", "speed")}
    for title, node in sections.items():
        if not isinstance(node, Input) and (rows := list(_keys(node, ""))):
            lines += [
                "",
                f"### {title}",
                "",
                _row("Key", "Unit or values", "Default", "Meaning"),
                _row(*["---"] * 4),
                *rows,
            ]
    return "\n".join(lines) + "\n"


def formulas_page() -> str:
    grid = {"grid": {"models": "llama-3-8b", "gpus": "L4", "context": 1024, "users": 1}}
    book = lay_out(planner.evaluate(planner.load(DOCS.parent / "scenarios" / "quarterly-plan.yaml", grid)))
    tables: dict[type[Table], list[str]] = {}
    seen = set()
    for table, name in book.places:
        column, formula = table.columns[name], formula_for((table, name))
        if formula is not None and column not in seen:
            seen.add(column)
            text = re.sub(r"_xlfn\.", "", spell(formula, Readable(table)))
            meaning = f"{column.label}{f' ({column.unit.symbol})' * bool(column.unit.symbol)}. {column.meaning}"
            tables.setdefault(table, []).append(_row(f"`{name}`", meaning, f"`{text}`"))
    lines = [FORMULAS_HEAD.rstrip()]
    for table, rows in tables.items():
        lines += [
            "",
            f"## {table.title} (`{table.prefix}`)",
            "",
            _row("Name", "Meaning", "Formula"),
            _row(*["---"] * 3),
            *rows,
        ]
    return "\n".join(lines) + "\n"


def pages() -> dict[Path, str]:
    return {
        DOCS / "scenario.md": scenario_page(),
        DOCS / "formulas.md": formulas_page(),
        DOCS / "scenario.schema.json": json.dumps(adapter().json_schema(), indent=1, ensure_ascii=False) + "\n",
    }


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8")
