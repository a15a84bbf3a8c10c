"""The sentence at the top of a summary."""

from planner.formula import Formula
from planner.workbook.book import Book
from planner.workbook.checks import FIRST_FAULT
from planner.workbook.sheet import Area, Sheet
from planner.workbook.styles import HEADLINE


def headline(book: Book, sheet: Sheet, area: Area, sentence: Formula) -> None:
    """While an input is not valid, the sentence says which instead."""
    spelt = book.spelt(sentence)
    sheet.box(
        area,
        book.evaluation.item(sentence),
        HEADLINE,
        lambda: f'IF({FIRST_FAULT}="",{spelt()},"No answer: "&{FIRST_FAULT}&".")',
        lines=2,
    )
    sheet.heights[area.row] += 8
