"""A workbook's sheets, each with the same frame: a title, a line about it, and a page set up for printing."""

from collections.abc import Callable
from pathlib import Path

from openpyxl import Workbook
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties

from planner.workbook.cells import clean
from planner.workbook.package import write_package
from planner.workbook.sheet import Area, Sheet
from planner.workbook.styles import MUTED, PAPER_SIZES, TITLE, StyleIds, Theme

FIRST_ROW = 5  # below the frame
LONGEST_FOOTER = 80
MARGIN_INCHES = 0.5
ROW_POINTS = 17
INPUTS, RESULTS, REFERENCE, WORKINGS = "warn", "primary", "accent", "rule"  # the colours of the tabs


class Pages:
    def __init__(self, title: str, theme: Theme, date: str) -> None:
        self.title, self.theme, self.date = title, theme, date
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self.workbook.properties.creator, self.workbook.properties.title = "Capacity planner", clean(title)
        self.sheets: list[Sheet] = []

    def sheet(self, name: str, about: str, tab: str = RESULTS, landscape: bool = True, title: str = "") -> Sheet:
        worksheet = self.workbook.create_sheet(name)
        worksheet.sheet_view.showGridLines = False
        worksheet.sheet_format.defaultRowHeight = ROW_POINTS
        worksheet.sheet_properties.tabColor = self.theme[tab]
        worksheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        worksheet.page_setup.fitToHeight = 0
        worksheet.print_options.horizontalCentered = True
        worksheet.page_setup.orientation = "landscape" if landscape else "portrait"
        worksheet.page_setup.paperSize = PAPER_SIZES[self.theme.paper]
        worksheet.page_margins = PageMargins(*[MARGIN_INCHES] * 3, MARGIN_INCHES + 0.2, footer=MARGIN_INCHES - 0.15)
        assert worksheet.oddFooter is not None
        worksheet.oddFooter.left.text = "&8 " + " ".join(clean(self.title)[:LONGEST_FOOTER].split()).replace("&", "&&")
        worksheet.oddFooter.right.text = f"&8 Built {self.date} · &A · page &P of &N"
        self.sheets.append(sheet := Sheet(worksheet, about))
        sheet.put(1, 1, title or name, TITLE)
        sheet.put(2, 1, about, MUTED)
        sheet.heights |= {1: 30, FIRST_ROW - 1: 8}
        sheet.freeze(FIRST_ROW)
        return sheet

    def highlight(self, sheet: Sheet, area: Area, test: str, colour: str = "", fill: str = "") -> None:
        """Colour the cells for which a formula, written for the first of them, is true."""
        font = Font(color="FF" + self.theme[colour]) if colour else None
        pattern = PatternFill(bgColor="FF" + self.theme[fill]) if fill else None
        sheet.worksheet.conditional_formatting.add(area.address(), FormulaRule([test], font=font, fill=pattern))

    def keep_only(self, names: set[str]) -> None:
        for sheet in [sheet for sheet in self.sheets if sheet.name not in names]:
            self.workbook.remove(sheet.worksheet)
            self.sheets.remove(sheet)
        self.workbook.defined_names.clear()

    def write(
        self, path: Path, live: bool = True, progress: Callable[[int, int], None] = lambda done, total: None
    ) -> None:
        write_package(self.workbook, self.sheets, StyleIds(self.workbook, self.theme), path, live, progress)
