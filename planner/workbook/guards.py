"""Guarding the input cells: validation as they are typed, a check that names a bad one, and a mark on changed ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from openpyxl.utils import get_column_letter as letter
from openpyxl.worksheet.datavalidation import DataValidation

from planner.engine.paths import input_paths, may_be_empty
from planner.formula import Array, Input, Kind, Scalars, Table
from planner.formula.excel import literal
from planner.formula.functions import ESCAPED
from planner.rules.asks import Axes, Selection
from planner.scenario.fields import shown
from planner.scenario.validate import dotted
from planner.workbook.blocks import header, spans
from planner.workbook.book import Book, name_of
from planner.workbook.pages import FIRST_ROW
from planner.workbook.sheet import Area, Sheet, array
from planner.workbook.styles import BODY, PLAIN

FAULTS = "input_faults"
ROW_WEIGHT = 100_000  # packs a cell's row and column into one number
LONGEST_PROMPT, LONGEST_TITLE = 255, 32
QUARTER_TEST = '(LEN({0})=7)*(MID({0},5,2)="-Q")*ISNUMBER(-LEFT({0},4))*ISNUMBER(FIND(RIGHT({0},1),"1234"))'


@dataclass(frozen=True)
class Inputs:
    """Neighbouring cells of one input that follow the same rule."""

    table: type[Table]
    declared: Input
    sheet: Sheet
    area: Area
    optional: bool
    path: str


def _all_inputs(book: Book) -> Iterator[Inputs]:
    for (table, name), place in book.places.items():
        if not isinstance(declared := table.columns[name], Input):
            continue
        paths, area = input_paths(book.result, table, name), place.area
        rules = [path and ("optional" if empty else "required") for path, empty in zip(paths, may_be_empty(book.result, table, name), strict=True)]
        by_row = area.rows > 1 and area.columns > 1
        for rule, start, length in spans(rules[:: area.columns] if by_row else rules):
            if rule:
                part = Area(area.row + start, area.column, length, area.columns) if by_row else area.part(start, length)
                path = list(paths[start * area.columns if by_row else start] or ())
                generic = [step for step in path if not isinstance(step, int)]
                if length > 1 and len(path) > 2 and path[0] not in ("grid", "plan", "actuals", "orders", "holdings"):
                    generic[1] = "NAME"
                yield Inputs(table, declared, place.sheet, part, rule == "optional", dotted(generic))


def _expected(declared: Input) -> str:
    if declared.unit.kind is Kind.QUARTER:
        return "a quarter, such as 2027-Q1"
    if declared.unit.is_text:
        return "one from the list" if declared.choices else "some text"
    low, high = (f"{end:,.10g}" if declared.unit.kind is not Kind.SHARE else shown(end, declared) for end in (declared.low, declared.high))
    return f"a {'whole ' * declared.unit.is_whole}number from {low} to {high}"


def _validation(book: Book, inputs: Inputs) -> DataValidation:
    declared, first = inputs.declared, inputs.area.first
    if inputs.table is Selection:
        axis = book.places[Axes, declared.name]
        size = sum(path is not None for path in input_paths(book.result, Axes, declared.name))
        rule = DataValidation("list", axis.sheet.reference(axis.area.part(0, size)))
    elif callable(declared.choices):
        rule = DataValidation("list", book.whole(declared.choices()))
    elif declared.choices:
        rule = DataValidation("list", literal(",".join(declared.choices)))
    elif declared.unit.is_text:
        rule = DataValidation("custom", QUARTER_TEST.format(first) + "=1" if declared.unit.kind is Kind.QUARTER else f"ISTEXT({first})")
    else:
        ends = (literal(end).strip("()") for end in (declared.low, declared.high))
        rule = DataValidation("whole" if declared.unit.is_whole else "decimal", *ends, operator="between")
    rule.allowBlank, rule.showErrorMessage, rule.showInputMessage = inputs.optional, True, True
    rule.promptTitle, rule.prompt = declared.label[:LONGEST_TITLE], f"{declared.meaning} ({inputs.path})"[:LONGEST_PROMPT]
    rule.errorTitle, rule.error = "Not a valid value", f"Enter {'one from the list' if rule.type == 'list' else _expected(declared)}."
    rule.add(inputs.area.address())
    return rule


def _last_bad_cell(book: Book, inputs: Inputs) -> str:
    """A formula for the packed address of a cell that is not valid, or 0."""
    declared, cells = inputs.declared, inputs.sheet.reference(inputs.area)
    if callable(declared.choices):
        valid = f"ISNUMBER(MATCH({ESCAPED.format(cells)},{book.whole(declared.choices())},0))"
    elif declared.choices:
        valid = f"ISNUMBER(MATCH({cells},{{{','.join(map(literal, declared.choices))}}},0))"
    elif declared.unit.is_text:
        valid = QUARTER_TEST.format(cells) if declared.unit.kind is Kind.QUARTER else f"ISTEXT({cells})"
    else:
        valid = f"ISNUMBER({cells})*({cells}>={literal(declared.low)})*({cells}<={literal(declared.high)})"
        valid += f'*(TEXT({cells},"0")={cells}&"")' * declared.unit.is_whole
    counted = f'*({cells}<>"")' * inputs.optional
    if inputs.table in book.sortable and not inputs.optional:  # someone may add an empty row
        counted = f'*({inputs.sheet.reference(Area(inputs.area.row, 1, inputs.area.rows))}<>"")'
    return f"SUMPRODUCT(MAX((1-{valid}){counted}*(ROW({cells})*{ROW_WEIGHT}+COLUMN({cells}))))"


def _shapes(book: Book) -> Iterator[tuple[str, str, str]]:
    """Other tables read these by position, so a row or column inserted among their cells would shift every figure."""
    firsts = {table: (name, place) for (table, name), place in reversed(book.places.items())}
    for table, (name, place) in reversed(firsts.items()):
        if table not in book.sortable and (cells := place.area.rows * place.area.columns) > 1:
            test = f"ROWS({name_of(table, name)})*COLUMNS({name_of(table, name)})"
            yield place.sheet.name, table.title, f"IF({test}={cells},0,1)"


def add_input_checks(book: Book, sheet: Sheet) -> None:
    """Validate every input, and list on this sheet a check of each. Their faults get the defined name FAULTS."""
    sheet.widen(1, 22, 40, 46, 14, 60)
    row = first = header(sheet, FIRST_ROW, ["Sheet", "Input", "Must be", "Bad cell", "Fault"], right=[3])
    lines = []
    for inputs in _all_inputs(book):
        inputs.sheet.worksheet.add_data_validation(_validation(book, inputs))
        address = f"ADDRESS(INT(D{row}/{ROW_WEIGHT}),MOD(D{row},{ROW_WEIGHT}),4)"
        fault = f'IF(ISERROR(D{row}),A{row}&": "&B{row}&" holds an error",IF(D{row}=0,"",A{row}&"!"&{address}&" ("&B{row}&") must be "&C{row}))'
        lines.append((inputs.sheet.name, inputs.declared.label, _expected(inputs.declared), _last_bad_cell(book, inputs), fault))
        row += 1
    for name, title, test in _shapes(book):
        fault = f'IF(IFERROR(D{row},1)=0,"",A{row}&": cells were inserted or deleted inside "&B{row}&". Undo that")'
        lines.append((name, title, "the size that it was built with", test, fault))
        row += 1
    for column in range(3):
        sheet.add(Area(first, column + 1, len(lines)), array([line[column] for line in lines]), BODY.but(indent=1))
    for number, line in enumerate(lines, start=first):
        sheet.put(number, 4, 0, BODY.but(align="right", number_format="0"), line[3].__str__)
        sheet.put(number, 5, "", BODY.but(colour="bad", indent=1), line[4].__str__)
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
        book.define(f"built_{name_of(table, name)}", sheet, sheet.add(Area(FIRST_ROW, column, len(texts)), texts, PLAIN))
        area, cell = place.area, place.area.first
        corner = f"${letter(area.column)}${area.row}:{cell}"
        position = f"$A{area.row}" if table in book.sortable else f"(ROWS({corner})-1)*{area.columns}+COLUMNS({corner})"
        built = f"INDEX(built_{name_of(table, name)},{1 if issubclass(table, Scalars) else position})"
        differs = f'IFERROR(IF(ISNUMBER({cell}),ABS({cell}-VALUE({built}))>ABS({cell})*1E-12,{cell}&""<>{built}&""),TRUE)'
        book.highlight(place.sheet, area, differs, fill="changed")
