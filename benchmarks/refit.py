"""Refit the shipped coefficients and ranges, and rewrite the tables and the plot in docs/accuracy.md.

python benchmarks/refit.py ../shared
"""

import re
from pathlib import Path

import click
import pandas as pd
import yaml
from accuracy_report import draw, tables
from fitting.coefficients import MEMORY, SPEED_FILES, evidence_records, fit_memory, fit_speed, read_measurements
from fitting.left_out import LeftOut

from planner.catalog.catalog import shipped_catalog
from planner.catalog.speed import shipped_fit
from planner.files import replacing

ROOT = Path(__file__).parents[1]
DATA = ROOT / "planner/catalog/data/speed.yaml"
PAGE = ROOT / "docs/accuracy.md"
HEADER = (
    "# Written by benchmarks/refit.py from {runs:,} published runs and {logs} start-up logs. See docs/accuracy.md.\n"
)


def markdown(table: pd.DataFrame) -> str:
    rows = [list(table.columns), ["---"] * len(table.columns), *table.fillna("").to_numpy().tolist()]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def refit(folder: Path) -> None:
    runs, logs = read_measurements(folder, *SPEED_FILES), read_measurements(folder, MEMORY)
    start = fit_memory(logs)
    validation = LeftOut(runs, start)
    fitted = fit_speed(runs, start)
    fitted["ranges"], fitted["ttft_range"] = validation.ranges(), validation.ttft_range()
    content = yaml.safe_dump({**fitted, **evidence_records(runs)}, sort_keys=False, default_flow_style=None, width=110)
    write(DATA, HEADER.format(runs=len(runs), logs=len(logs)) + content)
    shipped_fit.cache_clear()
    shipped_catalog.cache_clear()
    page = PAGE.read_text(encoding="utf-8")
    for name, table in tables(validation, logs, fitted).items():
        before, after = re.split(f"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", page, maxsplit=1)
        page = before + markdown(table) + after
    write(PAGE, page)
    draw(validation, PAGE.with_suffix(".png"))
    click.echo(f"Wrote {DATA.relative_to(ROOT)}, {PAGE.relative_to(ROOT)} and its plot.")


if __name__ == "__main__":
    refit()
