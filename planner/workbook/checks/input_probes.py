"""Probes on the input cells: that each is valid, is where it was built, and whether any has changed."""

from collections.abc import Iterator

from planner.formula import Input, Kind, Table
from planner.formula.excel import literal
from planner.formula.functions import ESCAPED
from planner.workbook.checks.pop_ups import QUARTER_TEST, Inputs, all_inputs, expected
from planner.workbook.checks.probes import SOMEWHERE, Probe, first_cell, packed
from planner.workbook.checks.twins import WAS_EMPTY, twin_name
from planner.workbook.layout.book import Book, name_of
from planner.workbook.layout.input_paths import LEDGERS, keeps_its_value
from planner.workbook.xlsx.sheet import Area

MOST_CHOICES_AT_ONCE = 6  # a test of more, on a whole range, would be too long a formula
ROWS_WATCHED = 1000


def _valid(book: Book, declared: Input, cells: str) -> str:
    """1 for each of the cells that holds a valid value. Text counts as larger than any number."""
    if callable(declared.choices):
        return f"ISNUMBER(MATCH({ESCAPED.format(cells)},{book.whole(declared.choices())},0))"
    if len(declared.choices) > MOST_CHOICES_AT_ONCE:
        return f"SUMPRODUCT(1*({cells}={{{','.join(map(literal, declared.choices))}}}))"
    if declared.choices:
        return f"({'+'.join(f'({cells}={literal(choice)})' for choice in declared.choices)})"
    if declared.unit.kind is Kind.QUARTER:
        return QUARTER_TEST.format(cells)
    if declared.unit.is_text:
        return f'ISTEXT({cells})*(TRIM({cells})<>"")'
    return f'({cells}<>"")*({cells}>={literal(declared.low)})*({cells}<={literal(declared.high)})'


def _parts(book: Book, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """The cells to test at once, and 1 for each of those that must be valid.

    Engines agree on operators over a range, but not on functions. So a test that needs a function is made cell by cell.
    """
    table, declared, area = inputs.table, inputs.declared, book.places[inputs.table, inputs.name].area
    cells, twins = name_of(table, inputs.name), twin_name(table, inputs.name)
    top, left = inputs.area.row - area.row, inputs.area.column - area.column
    if declared.unit.is_text and (callable(declared.choices) or not 0 < len(declared.choices) <= MOST_CHOICES_AT_ONCE):
        length = inputs.area.rows * inputs.area.columns
        yield from ((f"INDEX({cells},{top + left + place + 1})", "") for place in range(length))
    elif area.rows > 1 and area.columns > 1 and inputs.area != area:  # these lines have a rule of their own
        yield from ((f"INDEX({cells},{top + line + 1},0)", "") for line in range(inputs.area.rows))
    elif inputs.area != area:
        yield cells, f'*({twins}<>"")'
    else:
        yield cells, ""


def validity(book: Book) -> Iterator[tuple[type[Table], Probe]]:
    """Cells are reached through their defined names, which cutting and pasting among them does not move."""
    probes = {}
    for inputs in all_inputs(book):
        table, declared = inputs.table, inputs.declared
        for cells, counted in _parts(book, inputs):
            if declared.optional and keeps_its_value(table):
                counted += f'*(({cells}<>"")+({twin_name(table, inputs.name)}<>"{WAS_EMPTY}")>0)'
            elif declared.optional:
                counted += f'*({cells}<>"")'
            tests = [first_cell(f"(1-{_valid(book, declared, cells)}){counted}", cells)]
            if declared.unit.is_whole:  # text would be an error here, and has been named by now
                tests.append(f"IFERROR({first_cell(f'INT({cells})<>{cells}', cells)},0)")
            for test in tests:
                probes[test] = table, Probe(inputs.sheet.name, declared.label, f"must be {expected(declared)}", test)
    yield from probes.values()


def moves(book: Book) -> Iterator[Probe]:
    """Cutting an input takes its name along, and leaves behind a cell that looks like it but is read by nothing."""
    for (table, name), place in book.input_places():
        cells, frame, area = name_of(table, name), book.frame_name(place.sheet), place.area
        corner = book.frames[place.sheet.name]
        still = (
            f"MIN(ROW({cells}))-MIN(ROW({frame}))={area.row - corner.row}",
            f"MIN(COLUMN({cells}))-MIN(COLUMN({frame}))={area.column - corner.column}",
            f"ROWS({cells})*COLUMNS({cells})={area.rows * area.columns}",
        )
        test = f"IF(SUMPRODUCT(({')*('.join(still)}))=1,0,{packed(area)})"
        fault = "has been cut and pasted elsewhere. Undo that, and copy it instead"
        yield Probe(place.sheet.name, table.columns[name].label, fault, test)


def strays(book: Book) -> Iterator[Probe]:
    """An entry that is typed under a ledger has no formulas, so no total would count it."""
    for table in filter(book.has, LEDGERS):
        sheet, area = book.places[table, "count"].sheet, book.places[table, "count"].area
        counts = sheet.reference(Area(area.row + area.rows, area.column, ROWS_WATCHED))
        fault = "lies under the table, where no total counts it. Move it to a yellow row"
        yield Probe(sheet.name, "", fault, first_cell(f'{counts}<>""', counts))


def differs(table: type[Table], name: str) -> str:
    """1 for each cell of a column that is not as it was built."""
    cells, twins = name_of(table, name), twin_name(table, name)
    was_empty = f'({twins}="{WAS_EMPTY}")'
    if table.columns[name].unit.is_text:
        return f'({twins}<>"")*({cells}<>{twins})*(1-({cells}="")*{was_empty})'
    return f'({twins}<>"")*((({cells}-{twins})^2>{cells}^2*1E-24)+(({cells}="")<>{was_empty})>0)'


def changes(book: Book) -> Iterator[Probe]:
    """These find no faults: they tell whether the workbook is still the one that was built."""
    columns = [(key, place.sheet.name) for key, place in book.input_places()]
    columns += [((table, "number"), book.places[table, "number"].sheet.name) for table in book.by_position]
    for (table, name), sheet in columns:
        test = f"IF(SUMPRODUCT({differs(table, name)})=0,0,{SOMEWHERE})"
        yield Probe(sheet, table.columns[name].label, "has been changed", test)
