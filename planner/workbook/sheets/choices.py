"""The sheets that weigh a plan's choices: hosting, buying, and what moves its total."""

from planner.formula import column_of
from planner.rules.inputs.services import FIXED, Service
from planner.rules.reports.alternatives import ApiBill, BuyOrRent, ServiceTotal
from planner.rules.reports.plan_summary import Totals
from planner.rules.reports.swings import Swing
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.xlsx.charts import Source, bar_chart
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BAND, BODY, HEADING, MUTED, PLAIN

HOSTING_COLUMNS = (
    "service expense cost_per_k_requests cost_per_m_tokens own_usd api_usd cheaper daily_requests words api"
)
STALE_NAME, OUT_OF_DATE = "out_of_date", "Out of date: inputs have changed"
STALE = PLAIN.but(bold=True, colour="bad", indent=1)


def show_if_stale(book: Book, sheet: Sheet, row: int, column: int) -> None:
    """In the heading of whatever is fixed at build time."""
    sheet.put(row, column, "", HEADING.but(points=PLAIN.points, colour="bad"), lambda: f'{STALE_NAME}&""')


def hosting_sheet(book: Book) -> None:
    about = (
        "Each service over the whole plan, on its own GPUs and bought by the token. "
        "Only price is compared, not quality or staff time."
    )
    sheet = book.sheet("Self-host or API", about)
    cells = tuple(map(ServiceTotal().cell, HOSTING_COLUMNS.split()))
    services = book.evaluation.rows(ServiceTotal)
    sheet.widen(1, 34, *[15] * (len(cells) - 1))
    row = views.table(book, sheet, FIRST_ROW, cells, services)
    if not book.has(ApiBill):
        return
    served = [
        name
        for name, basis in zip(book.evaluation[Service.name], book.evaluation[Service.basis], strict=True)
        if basis != FIXED
    ]
    row = blocks.heading(
        sheet,
        row + 1,
        "The same requests on every hosted model that is still sold; green is cheaper than self-hosting",
        max(len(served) + 1, len(cells)),
    )
    sheet.widen(2, *[15] * len(served))
    row = blocks.header(sheet, row, ["Hosted model", *served], right=range(1, len(served) + 1))
    sheet.put(row, 1, "Self-hosted", BAND.but(indent=1))
    for place, number in enumerate(book.evaluation[ApiBill.service.position][: len(served)].tolist(), start=2):
        book.show(sheet, Area(row, place), ServiceTotal(number).own_usd, BAND.of(column_of(ApiBill.bill_usd).unit))
    row += 1
    names = book.evaluation[ApiBill.api_name][:: len(served)]
    sheet.add(Area(row, 1, len(names)), names, BODY.but(indent=1))
    sheet.widen(1, blocks.width_for(names, column_of(ApiBill.api_name).unit))
    for block in range(len(names)):
        views.view(book, sheet, Area(row + block, 2, 1, len(served)), ApiBill.bill_usd, skip=block * len(served))
    bills, own = Area(row, 2, len(names), len(served)), f"B${row - 1}"
    book.highlight(sheet, bills, f"AND(ISNUMBER({own}),ISNUMBER({bills.first}),{bills.first}<{own})", fill="cheap")


def buying_sheet(book: Book) -> None:
    sheet = book.sheet(
        "Buy or rent",
        "How long a bought GPU must be in use before it has cost less than renting. Empty if never, "
        "or a price is missing.",
    )
    blocks.down(book, sheet, BuyOrRent, FIRST_ROW)


def sensitivity_sheet(book: Book) -> None:
    sheet = book.sheet(
        "Sensitivity",
        "What moves the plan's cash most, with its orders held. Fixed at build time: rebuild to refresh it.",
    )
    sheet.widen(1, 6, 34, 20, 20, 50)
    total = book.evaluation.item(Totals.cash)
    sheet.box(Area(FIRST_ROW, 1, 1, 2), "Total cash when this was worked out", MUTED)
    built = sheet.put(FIRST_ROW, 3, total, PLAIN.of(column_of(Totals.cash).unit))
    cash = book.spelt(Totals.cash)
    same = f"ABS(N({{}})-N({built.first}))<0.005"
    flag = sheet.put(FIRST_ROW, 4, "", STALE, lambda: f'IF(IFERROR({same.format(cash())},FALSE),"","{OUT_OF_DATE}")')
    book.define(STALE_NAME, sheet, flag)
    row = blocks.down(book, sheet, Swing, FIRST_ROW + 2)
    names, lower, higher = (book.places[Swing, name].area for name in ("name", "down_usd", "up_usd"))
    bars = [Source(sheet, lower, "At the lower value", "accent"), Source(sheet, higher, "At the higher value", "warn")]
    bar_chart(
        sheet,
        Area(row, 1, 20, 5),
        book.theme,
        "Change in total cash",
        Source(sheet, names),
        bars,
        "USD",
        "$#,##0;-$#,##0",
        sideways=True,
    )
    sheet.worksheet.page_setup.fitToHeight = 1
