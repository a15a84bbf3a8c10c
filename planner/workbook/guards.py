"""Guarding the input cells: validation as they are typed, a check that names a bad one, and a mark on changed ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from openpyxl.utils import get_column_letter as letter
from openpyxl.worksheet.datavalidation import DataValidation

from planner.engine.paths import CATALOGS, LEDGERS, declared_at, input_paths, keeps_its_value
from planner.formula import Array, Input, Kind, Rule, Scalars, Table
from planner.formula.excel import literal
from planner.formula.functions import ESCAPED
from planner.rules.asks import Axes, Selection
from planner.rules.demand import Stated
from planner.rules.services import Service
from planner.scenario.fields import shown
from planner.scenario.validate import dotted
from planner.workbook.blocks import header, spans
from planner.workbook.book import Book, name_of
from planner.workbook.pages import FIRST_ROW
from planner.workbook.sheet import Area, Sheet, array
from planner.workbook.styles import BODY, PLAIN

FAULTS = "input_faults"
ROW_WEIGHT = 100_000  # packs a cell's row and column into one number
AN_ENTRY = ("gpu", "count", "term")  # a row with these filled in is an order or a holding
ROWS_WATCHED = 100
LONGEST_PROMPT, LONGEST_TITLE = 255, 32
QUARTER_TEST = '(LEN({0})=7)*(MID({0},5,2)="-Q")*ISNUMBER(-LEFT({0},4))*ISNUMBER(FIND(RIGHT({0},1),"1234"))'


@dataclass(frozen=True)
class Inputs:
    """Neighbouring cells of one input that follow the same rule."""

    table: type[Table]
    declared: Input
    sheet: Sheet
    area: Area
    path: str


def _all_inputs(book: Book) -> Iterator[Inputs]:
    for (table, name), place in book.places.items():
        if not isinstance(table.columns[name], Input):
            continue
        paths, area = input_paths(book.result, table, name), place.area
        rules = [path and declared_at(table, name, path) for path in paths]
        by_row = area.rows > 1 and area.columns > 1
        for declared, start, length in spans(rules[:: area.columns] if by_row else rules):
            if isinstance(declared, Input):
                part = Area(area.row + start, area.column, length, area.columns) if by_row else area.part(start, length)
                generic = [
                    step for step in paths[start * area.columns if by_row else start] or () if isinstance(step, str)
                ]
                if length > 1 and table in (*CATALOGS, Service, Stated):
                    generic[1] = "NAME"
                yield Inputs(table, declared, place.sheet, part, dotted(generic))


def _expected(declared: Input) -> str:
    if declared.unit.kind is Kind.QUARTER:
        return "a quarter, such as 2027-Q1"
    if declared.unit.is_text:
        return "one from the list" if declared.choices else "some text"
    low, high = (
        f"{end:,.10g}" if declared.unit.kind is not Kind.SHARE else shown(end, declared)
        for end in (declared.low, declared.high)
    )
    return f"a {'whole ' * declared.unit.is_whole}number from {low} to {high}"


def _validation(book: Book, inputs: Inputs) -> DataValidation:
    declared, first = inputs.declared, inputs.area.first
    if inputs.table is Selection:
        axis = book.places[Axes, declared.name]
        size = sum(path is not None for path in input_paths(book.result, Axes, declared.name))
        rule = DataValidation("list", formula1=axis.sheet.reference(axis.area.part(0, size)))
    elif callable(declared.choices):
        rule = DataValidation("list", formula1=book.whole(declared.choices()))
    elif declared.choices:
        rule = DataValidation("list", formula1=literal(",".join(declared.choices)))
    elif declared.unit.is_text:
        rule = DataValidation(
            "custom",
            formula1=QUARTER_TEST.format(first) + "=1" if declared.unit.kind is Kind.QUARTER else f"ISTEXT({first})",
        )
    else:
        low, high = (literal(end).strip("()") for end in (declared.low, declared.high))
        rule = DataValidation("whole" if declared.unit.is_whole else "decimal", formula1=low, formula2=high)
    rule.allowBlank, rule.showErrorMessage, rule.showInputMessage = declared.optional, True, True
    rule.promptTitle, rule.prompt = (
        declared.label[:LONGEST_TITLE],
        f"{declared.meaning} ({inputs.path})"[:LONGEST_PROMPT],
    )
    rule.errorTitle, rule.error = (
        "Not a valid value",
        f"Enter {'one from the list' if rule.type == 'list' else _expected(declared)}.",
    )
    rule.add(inputs.area.address())
    return rule


def _tests(book: Book, inputs: Inputs) -> Iterator[str]:
    """Formulas for the packed address of a cell that is not valid, or 0.

    Engines agree on operators over a range, but not on functions. So a test that needs a function is made cell by cell.
    """
    declared, area = inputs.declared, inputs.area
    whole = declared.unit.is_whole and inputs.table not in CATALOGS
    kept = declared.optional and keeps_its_value(inputs.table)
    singly = whole or kept or (declared.unit.is_text and (callable(declared.choices) or not declared.choices))
    for part in area.cells() if singly else [area]:
        cells = inputs.sheet.reference(part)
        if callable(declared.choices):
            valid = f"ISNUMBER(MATCH({ESCAPED.format(cells)},{book.whole(declared.choices())},0))"
        elif declared.choices:
            valid = f"({'+'.join(f'({cells}={literal(choice)})' for choice in declared.choices)})"
        elif declared.unit.is_text:
            valid = QUARTER_TEST.format(cells) if declared.unit.kind is Kind.QUARTER else f"ISTEXT({cells})"
        else:  # text counts as larger than any number
            valid = f'({cells}<>"")*({cells}>={literal(declared.low)})*({cells}<={literal(declared.high)})'
            valid += f"*(MOD(N({cells}),1)=0)" * whole
        counted = f'*({cells}<>"")' * declared.optional
        numbers = inputs.sheet.reference(Area(part.row, 1, part.rows))
        if kept:
            counted = f'*({cells}&INDEX(built_{name_of(inputs.table, declared.name)},{numbers})<>"")'
        elif inputs.table in CATALOGS and inputs.table in book.sortable:  # someone may insert an empty row
            counted = f'*({numbers}<>"")'
        bad = f"(1-{valid}){counted}*(ROW({cells})*{ROW_WEIGHT}+COLUMN({cells}))"
        yield bad if part.rows * part.columns == 1 else f"SUMPRODUCT(MAX({bad}))"


def _shapes(book: Book) -> Iterator[tuple[str, str, str, str]]:
    """Other tables read these by position, so a row or column inserted among their cells would shift every figure."""
    firsts = {
        table: (name, place)
        for (table, name), place in reversed(book.places.items())
        if not isinstance(table.columns[name], Rule)
    }
    for table, (name, place) in reversed(firsts.items()):
        if table not in book.sortable and (cells := place.area.rows * place.area.columns) > 1:
            whole, corner = name_of(table, name), place.sheet.reference(Area(place.area.row, place.area.column))
            test = f"(ROWS({whole})*COLUMNS({whole})<>{cells})*(ROW({corner})*{ROW_WEIGHT}+COLUMN({corner}))"
            yield place.sheet.name, table.title, "the start of a table with no rows or columns added or deleted", test


def _strays(book: Book) -> Iterator[tuple[str, str, str, str]]:
    """An entry that is typed under a ledger has no formulas, so no total would count it."""
    for table in filter(book.has, LEDGERS):
        places = [book.places[table, name] for name in AN_ENTRY]
        below = [
            place.sheet.reference(Area(place.area.row + place.area.rows, place.area.column, ROWS_WATCHED))
            for place in places
        ]
        filled = "*".join(f'({cells}<>"")' for cells in below)
        test = f"SUMPRODUCT(MAX({filled}*(ROW({below[0]})*{ROW_WEIGHT}+COLUMN({below[0]}))))"
        yield places[0].sheet.name, table.title, "moved to a yellow row, or the workbook rebuilt", test


def add_input_checks(book: Book, sheet: Sheet) -> None:
    """Validate every input, and list on this sheet a check of each. Their faults get the defined name FAULTS."""
    sheet.widen(1, 22, 40, 46, 14, 60)
    first = header(sheet, FIRST_ROW, ["Sheet", "Input", "Must be", "Bad cell", "Fault"], right=[3])
    lines = []
    for inputs in _all_inputs(book):
        inputs.sheet.worksheet.add_data_validation(_validation(book, inputs))
        lines += [
            (inputs.sheet.name, inputs.declared.label, _expected(inputs.declared), test)
            for test in _tests(book, inputs)
        ]
    address = f"ADDRESS(INT(D{first}/{ROW_WEIGHT}),MOD(D{first},{ROW_WEIGHT}),4)"
    named = f'A{first}&"!"&{address}&" ("&B{first}&") must be "&C{first}'
    fault = f'IF(ISERROR(D{first}),B{first}&" on "&A{first}&" holds an error",IF(D{first}=0,"",{named}))'
    lines += [*_shapes(book), *_strays(book)]
    for column in range(3):
        sheet.add(Area(first, column + 1, len(lines)), array([line[column] for line in lines]), BODY.but(indent=1))
    style, zero = BODY.but(align="right", number_format="0"), np.zeros(1)
    for row, line in enumerate(lines, start=first):
        sheet.add(Area(row, 4), zero, style, line[3].__str__)
    sheet.add(Area(first, 5, len(lines)), array([""] * len(lines)), BODY.but(colour="bad", indent=1), fault.__str__)
    book.define(FAULTS, sheet, Area(first, 5, len(lines)))
    sheet.freeze(first)


def _as_text(value: float | str) -> str:
    """A built value as text that no sum picks up. Numbers have no decimal mark, so every locale reads them."""
    if isinstance(value, str) or value != value:
        return value if isinstance(value, str) else ""
    sign, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}E{exponent}"


def mark_changes(book: Book, sheet: Sheet, first_column: int) -> None:
    """Keep every input's built value on this sheet, and highlight the cells that come to differ from it."""
    inputs = [(key, place) for key, place in book.places.items() if isinstance(key[0].columns[key[1]], Input)]
    for column, ((table, name), place) in enumerate(inputs, start=first_column):
        values: Array = book.evaluation.column(table, name)
        texts = np.array(list(map(_as_text, values.tolist())), dtype=object)
        book.define(
            f"built_{name_of(table, name)}", sheet, sheet.add(Area(FIRST_ROW, column, len(texts)), texts, PLAIN)
        )
        area, cell = place.area, place.area.first
        corner = f"${letter(area.column)}${area.row}:{cell}"
        position = f"$A{area.row}" if table in book.sortable else f"(ROWS({corner})-1)*{area.columns}+COLUMNS({corner})"
        built = f"INDEX(built_{name_of(table, name)},{1 if issubclass(table, Scalars) else position})"
        differs = (
            f'IFERROR(IF(ISNUMBER({cell}),ABS({cell}-VALUE({built}))>ABS({cell})*1E-12,{cell}&""<>{built}&""),TRUE)'
        )
        book.highlight(place.sheet, area, differs, fill="changed")
