"""What a workbook carries so that it can be built again: its scenario, its catalog, and where its formulas are."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from planner.catalog.catalog import Catalog
from planner.files import MIB
from planner.scenario.validate import Document
from planner.workbook.book import Book
from planner.workbook.pages import FIRST_ROW
from planner.workbook.sheet import Area, Sheet, array
from planner.workbook.styles import PLAIN

RECORD_NAME = "planner_record"
CHUNK = 30_000  # characters in a cell
MOST_MIB = 64
_RESPELT = re.compile(r"""(?:"[^"]*")+|(?:'(?:[^']|'')*'|\w+)!|_xlfn\.|(?<![\w.])\$?[A-Z]{1,3}\$?\d+\b(?!\()""")
_TOKEN = re.compile(r"[A-Z_][\w.]*|[\d.]+(?:E[-+]?\d+)?|[-+*/^&<>=]")


@dataclass(frozen=True)
class Record:
    name: str
    document: Document
    catalog: Catalog
    formulas: dict[
        str, tuple[int, list[int]]
    ]  # for each defined name that covers formulas: how many, and their signatures
    sheets: list[str]

    def chunks(self) -> list[str]:
        text = b64encode(zlib.compress(json.dumps(vars(self)).encode(), 3)).decode()
        return [f"#{text[start : start + CHUNK]}" for start in range(0, len(text), CHUNK)]

    @staticmethod
    def from_chunks(chunks: Iterable[str]) -> "Record":
        packed = b64decode("".join(chunk[1:] for chunk in chunks))
        return Record(**json.loads(zlib.decompressobj().decompress(packed, MOST_MIB * MIB)))


@lru_cache(maxsize=4096)
def _checksum(skeleton: str) -> int:
    tokens = (
        f"{float(token):.10g}" if token[0] in "0123456789." else token for token in _TOKEN.findall(skeleton.upper())
    )
    return zlib.crc32(" ".join(tokens).encode())


def signature(formula: str) -> int:
    """What stays of a formula when it is moved, or saved by another program: its names, numbers and operators."""
    return _checksum(_RESPELT.sub("", formula))


def formula_areas(book: Book) -> dict[str, tuple[int, list[int]]]:
    """A defined name for every line of formulas, so that the reader can tell when one has been typed over."""
    named = {item.attr_text: name for name, item in book.workbook.defined_names.items()}
    found: dict[str, tuple[int, list[int]]] = {}
    for sheet in book.sheets:
        signatures = {run.area: signature(run.text) for run in sheet.on_top() if run.formula}
        for area, parts in _joined(
            list(signatures), {area for area in signatures if sheet.reference(area) in named}
        ).items():
            name = named.get(sheet.reference(area)) or f"view_{len(found)}"
            if name not in book.workbook.defined_names:
                book.define(name, sheet, area)
            found[name] = area.rows * area.columns, sorted({signatures[part] for part in parts})
    return found


def _joined(areas: list[Area], named: set[Area]) -> dict[Area, list[Area]]:
    """Unnamed areas that lie one under the other are joined, to keep the names few."""
    joined: dict[Area, list[Area]] = {}
    last = None
    for area in sorted(areas, key=lambda area: (area.column, area.columns, area.row)):
        if (
            last
            and area not in named
            and (last.column, last.columns, last.row + last.rows) == (area.column, area.columns, area.row)
        ):
            parts = joined.pop(last)
            last = Area(last.row, last.column, last.rows + area.rows, last.columns)
            parts.append(area)
            joined[last] = parts
        else:
            joined[area], last = [area], None if area in named else area
    return joined


def store(book: Book, sheet: Sheet, record: Record) -> None:
    chunks = record.chunks()
    book.define(RECORD_NAME, sheet, sheet.add(Area(FIRST_ROW, 1, len(chunks)), array(chunks), PLAIN))
