"""The Checks sheet, and the master check that every sheet shows."""

from planner.formula import Scalars
from planner.rules.assumptions import Guard
from planner.rules.grid_summary import GridAlerts, GridChecks
from planner.rules.plan_checks import PlanAlerts, PlanChecks
from planner.workbook.blocks import band, draw_column, header
from planner.workbook.book import Book, name_of
from planner.workbook.guards import FAULTS
from planner.workbook.pages import FIRST_ROW
from planner.workbook.sheet import Area, Sheet
from planner.workbook.styles import BODY, NOTE, PLAIN

MASTER, FIRST_FAULT = "master_check", "first_input_fault"
PASSED, FAILED = "✓ All checks pass", "✗ Check failed: "
STATUS_ROW = 3
CHECKS: tuple[type[Scalars], ...] = (PlanChecks, GridChecks)
ALERTS: tuple[type[Scalars], ...] = (PlanAlerts, GridAlerts)


def findings(book: Book, tables: tuple[type[Scalars], ...]) -> list[tuple[type[Scalars], str, float]]:
    return [
        (table, name, book.evaluation.item(table().cell(name)))
        for table in filter(book.has, tables)
        for name in table.columns
        if name != "number"
    ]


def status(book: Book) -> str:
    failed = [table.columns[name].label for table, name, faults in findings(book, CHECKS) if faults]
    return FAILED + failed[0] if failed else PASSED


def _lines(
    book: Book, sheet: Sheet, row: int, title: str, tables: tuple[type[Scalars], ...], fine: str, bad: str
) -> int:
    band(sheet, row, title, 4)
    for table, name, faults in findings(book, tables):
        row += 1
        column = table.columns[name]
        sheet.put(row, 1, column.label, BODY.but(indent=1))
        test = f'IF(IFERROR({name_of(table, name)},1)=0,"{fine}","{bad}")'
        sheet.put(row, 2, bad if faults else fine, BODY.but(bold=True, colour="good", indent=1), test.__str__)
        draw_column(book, sheet, table, name, Area(row, 3))
        sheet.put(row, 4, column.meaning, NOTE.but(indent=1))
    return row + 1


def checks_sheet(book: Book, sheet: Sheet) -> None:
    sheet.widen(1, 48, 12, 10, 86)
    first = header(sheet, FIRST_ROW, ["Check", "Result", "Found", "What it looks for"], right=[2])
    sheet.put(first, 1, "Every input is valid", BODY.but(indent=1))
    sheet.put(first, 2, "pass", BODY.but(bold=True, colour="good", indent=1), lambda: f'IF(C{first}=0,"pass","FAIL")')
    sheet.put(first, 3, 0, BODY.but(align="right"), lambda: f'SUMPRODUCT(({FAULTS}<>"")*1)')
    fault = sheet.put(
        first,
        4,
        "",
        BODY.but(colour="bad", indent=1),
        lambda: f'IF(C{first}=0,"",INDEX({FAULTS},MATCH("?*",{FAULTS},0)))',
    )
    book.define(FIRST_FAULT, sheet, fault)
    alerts = _lines(book, sheet, first + 1, "Checks: any failure shows on every sheet", CHECKS, "pass", "FAIL")
    end = _lines(book, sheet, alerts, "Alerts: worth a look, but not errors", ALERTS, "none", "look")
    book.highlight(sheet, Area(first, 2, end - first), f'B{first}="FAIL"', colour="bad")
    book.highlight(sheet, Area(first, 2, end - first), f'B{first}="look"', colour="warn")

    band(sheet, end, "Master check", 4)
    results, labels = f"B{first}:B{alerts - 1}", f"A{first}:A{alerts - 1}"
    cause = f'IF({FIRST_FAULT}="",INDEX({labels},MATCH("FAIL",{results},0)),{FIRST_FAULT})'
    master = f'IF(COUNTIF({results},"FAIL")=0,"{PASSED}","{FAILED}"&{cause})'
    book.define(MASTER, sheet, sheet.put(end + 1, 1, status(book), PLAIN.but(bold=True, indent=1), master.__str__))


def guard_cell(book: Book, sheet: Sheet) -> None:
    """Wire the rules' guard to the input checks."""
    area = book.places[Guard, "inputs_valid"].area
    sheet.put(area.row, area.column, True, BODY.but(align="right"), lambda: f'{FIRST_FAULT}=""')


def show_status(book: Book, sheet: Sheet) -> None:
    text = status(book)
    area = sheet.put(STATUS_ROW, 1, text, PLAIN.but(bold=True, colour="good"), MASTER.__str__)
    book.highlight(sheet, area, f'{area.first}<>"{PASSED}"', colour="bad")
