"""What a workbook carries so that it can be built again: its scenario, its catalog, and where its formulas are."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Record:
    name: str
    document: Document
    catalog: Catalog
    formulas: dict[str, int]  # for each defined name that covers formulas, how many

    def chunks(self) -> list[str]:
        text = b64encode(zlib.compress(json.dumps(vars(self)).encode(), 3)).decode()
        return [f"#{text[start : start + CHUNK]}" for start in range(0, len(text), CHUNK)]

    @staticmethod
    def from_chunks(chunks: Iterable[str]) -> "Record":
        packed = b64decode("".join(chunk[1:] for chunk in chunks))
        return Record(**json.loads(zlib.decompressobj().decompress(packed, MOST_MIB * MIB)))


def formula_areas(book: Book) -> dict[str, int]:
    """A defined name for every line of formulas, so that the reader can tell when one has been typed over."""
    named = {item.attr_text: name for name, item in book.workbook.defined_names.items()}
    counts = {}
    for sheet in book.sheets:
        on_top = {run.area: run for run in sheet.runs}
        for area in _joined([area for area, run in on_top.items() if run.formula], sheet, named):
            name = named.get(sheet.reference(area)) or f"view_{len(counts)}"
            if name not in book.workbook.defined_names:
                book.define(name, sheet, area)
            counts[name] = area.rows * area.columns
    return counts


def _joined(areas: list[Area], sheet: Sheet, named: dict[str | None, str]) -> list[Area]:
    """Unnamed areas that lie one under the other are joined, to keep the names few."""
    joined = [area for area in areas if sheet.reference(area) in named]
    blocks: list[Area] = []
    for area in sorted(set(areas) - set(joined), key=lambda area: (area.column, area.columns, area.row)):
        last = blocks[-1] if blocks else None
        if last and (last.column, last.columns, last.row + last.rows) == (area.column, area.columns, area.row):
            blocks[-1] = Area(last.row, last.column, last.rows + area.rows, last.columns)
        else:
            blocks.append(area)
    return joined + blocks


def store(book: Book, sheet: Sheet, record: Record) -> None:
    chunks = record.chunks()
    book.define(RECORD_NAME, sheet, sheet.add(Area(FIRST_ROW, 1, len(chunks)), array(chunks), PLAIN))
