"""Charts. Their values are stored with them, so that previews show them too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Final, NamedTuple, ParamSpec

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.chart.title import Title, title_maker
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties, Font, Paragraph, ParagraphProperties

from planner.formula import Array
from planner.workbook.xlsx.cells import clean
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import Theme

SHORT_DOLLARS = '[>=1000000]$0.0,,"M";[>=1000]$#,##0,"k";$#,##0'
LINE_EMU = 22_000
LINE_COLOURS = ("primary", "accent", "warn", "bad", "muted")  # a second round of them is dashed
MARKERS: Final = ("circle", "square", "diamond", "triangle")

P = ParamSpec("P")


@dataclass(frozen=True)
class Source:
    """Cells that a chart reads."""

    sheet: Sheet
    area: Area
    name: str = ""
    colour: str = "accent"

    @property
    def values(self) -> Array:
        """They are a whole run of cells, or part of one that goes down a column."""
        area = self.area
        for run in reversed(self.sheet.runs):
            if run.area == area:
                return run.values
            skipped = area.row - run.area.row
            if (run.area.column, run.area.columns) == (area.column, 1) and 0 <= skipped <= run.area.rows - area.rows:
                return run.values[skipped : skipped + area.rows]
        raise KeyError(f"No run of cells holds {area.address()}.")

    def numbers(self) -> NumRef:
        stored = [NumVal(idx=i, v=value) for i, value in enumerate(self.values.tolist()) if value == value]
        return NumRef(self.sheet.reference(self.area), NumData("General", len(self.values), stored))

    def texts(self) -> StrRef:
        stored = [StrVal(idx=i, v=clean(str(value))) for i, value in enumerate(self.values)]
        return StrRef(self.sheet.reference(self.area), StrData(len(stored), stored))


class Line(NamedTuple):
    name: Source
    x: Source
    y: Source


def _text(theme: Theme, points: int = 9, bold: bool = False) -> ParagraphProperties:
    colour = theme["primary" if bold else "muted"]
    return ParagraphProperties(
        defRPr=CharacterProperties(sz=points * 100, b=bold, solidFill=colour, latin=Font(theme.font))
    )


def _labels(theme: Theme) -> RichText:
    return RichText(p=[Paragraph(pPr=_text(theme), r=[])])


def _title(text: str, theme: Theme, points: int, bold: bool) -> Title:
    title = title_maker(text)
    title.overlay = False
    title.tx.rich.p[0].pPr = _text(theme, points, bold)  # type: ignore[union-attr]
    return title


def _series(source: Source, categories: Source) -> Series:
    return Series(
        tx=SeriesLabel(v=source.name), val=NumDataSource(source.numbers()), cat=AxDataSource(strRef=categories.texts())
    )


def _dress(chart: BarChart | ScatterChart, area: Area, theme: Theme, title: str, unit: str, number_format: str) -> None:
    """What all charts share: their place, titles, axes and legend."""
    chart.title = _title(title, theme, 11, bold=True)
    chart.varyColors, chart.roundedCorners = False, False
    for axis in (chart.x_axis, chart.y_axis):
        axis.delete, axis.txPr, axis.majorTickMark = False, _labels(theme), None
        axis.spPr = GraphicalProperties(ln=LineProperties(solidFill=theme["rule"]))
    chart.x_axis.tickLblPos = "low"
    chart.y_axis.title, chart.y_axis.number_format = _title(unit, theme, 9, bold=False), number_format
    chart.y_axis.numFmt.sourceLinked = False
    chart.y_axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill=theme["rule"])))
    if chart.legend:
        chart.legend.position, chart.legend.overlay, chart.legend.txPr = "b", False, _labels(theme)
    chart.graphical_properties = GraphicalProperties(ln=LineProperties(noFill=True))
    corners = [(area.column - 1, area.row - 1), (area.column - 1 + area.columns, area.row - 1 + area.rows)]
    chart.anchor = TwoCellAnchor("twoCell", *(AnchorMarker(col=column, row=row) for column, row in corners))
    chart.display_blanks = "gap"


def scatter_chart(area: Area, theme: Theme, title: str, across: str, up: str, lines: list[Line]) -> ScatterChart:
    """Lines through points, with dollars on a logarithmic scale. A point to the left of 0 is not seen."""
    chart = ScatterChart(scatterStyle="lineMarker")
    for place, line in enumerate(lines):
        rounds, colour = divmod(place, len(LINE_COLOURS))
        fill = theme[LINE_COLOURS[colour]]
        stroke = LineProperties(solidFill=fill, w=LINE_EMU, prstDash="dash" if rounds else "solid")
        dot = GraphicalProperties(solidFill=fill, ln=LineProperties(solidFill=fill))
        series = XYSeries(
            tx=SeriesLabel(line.name.texts()),
            xVal=AxDataSource(line.x.numbers()),
            yVal=NumDataSource(line.y.numbers()),
            spPr=GraphicalProperties(ln=stroke),
            marker=Marker(MARKERS[place % len(MARKERS)], 6, dot),
            smooth=False,
        )
        chart.series.append(series)
    _dress(chart, area, theme, title, up, "$#,##0.00")
    chart.x_axis.title, chart.x_axis.majorGridlines = _title(across, theme, 9, bold=False), None
    chart.x_axis.axPos, chart.x_axis.crosses, chart.x_axis.scaling.min = "b", "min", 0
    chart.y_axis.scaling.logBase = 10
    return chart


def drawn_bars(
    area: Area,
    theme: Theme,
    title: str,
    categories: Source,
    bars: list[Source],
    unit: str,
    number_format: str,
    lines: tuple[Source, ...] = (),
    sideways: bool = False,
    stacked: bool = False,
) -> BarChart:
    """A chart that fills an area. Several bars are stacked, or else drawn over each other; a single one is labelled."""
    chart = BarChart(barDir="bar" if sideways else "col", grouping="stacked" if stacked else "clustered", gapWidth=55)
    chart.overlap = 100
    for source in bars:
        series = _series(source, categories)
        series.graphicalProperties, series.invertIfNegative = GraphicalProperties(solidFill=theme[source.colour]), False
        if len(bars) == 1:
            hidden = dict.fromkeys(
                ("showSerName", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False
            )
            series.dLbls = DataLabelList(numFmt=None, txPr=_labels(theme), showVal=sideways, dLblPos="outEnd", **hidden)
        chart.series.append(series)
    if lines:
        overlay = LineChart(varyColors=False)
        for source in lines:
            series = _series(source, categories)
            series.graphicalProperties = GraphicalProperties(
                ln=LineProperties(solidFill=theme[source.colour], w=LINE_EMU)
            )
            series.smooth = False
            overlay.series.append(series)
        chart += overlay
    _dress(chart, area, theme, title, unit, number_format)
    if len(bars) == 1 or stacked:  # a bar that does not start at 0 misleads
        chart.y_axis.scaling.min = 0
    if sideways:
        chart.x_axis.scaling.orientation, chart.y_axis.crosses = "maxMin", "max"
    if len(bars) + len(lines) == 1:
        chart.legend = None
    return chart


def _when_written(draw: Callable[P, BarChart]) -> Callable[Concatenate[Sheet, P], None]:
    """A chart is drawn when its sheet is written, from the values that its cells then have."""

    def add(sheet: Sheet, /, *args: P.args, **kwargs: P.kwargs) -> None:
        sheet.charts.append(lambda: draw(*args, **kwargs))

    return add


bar_chart = _when_written(drawn_bars)
