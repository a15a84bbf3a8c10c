"""`planner traffic`."""

import json
from pathlib import Path

import click

from planner.cli.options import PATH


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@click.option("--json", "wants_json", is_flag=True, help="Print JSON.")
@click.option("--by", metavar="COLUMN", help="Split into services by this column or label.")
@click.option("--time", metavar="COLUMN", help="The column of times.")
@click.option("--input", metavar="COLUMN", help="The column or series of prompt tokens, cached ones included.")
@click.option("--output", metavar="COLUMN", help="The column or series of answer tokens.")
@click.option("--cached", metavar="COLUMN", help="The column or series of cached prompt tokens.")
@click.option("--requests", metavar="COLUMN", help="The column or series that counts requests, where rows are sums.")
@click.option("--session", metavar="COLUMN", help="The column that names a conversation.")
@click.option("--time-unit", metavar="s|ms|us|ns", help="The unit of times that are numbers.")
@click.option("--date-format", metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
@click.option("--step", type=int, metavar="SECONDS", help="Each row is a sum over this long.")
@click.option("--values", metavar="counters|rates|sums", help="What the series of a metrics export hold.")
@click.option("--block-tokens", type=int, metavar="TOKENS", help="The tokens that one block hash stands for.")
def traffic(
    files: tuple[Path, ...],
    wants_json: bool,
    by: str | None,
    time_unit: str | None,
    date_format: str | None,
    step: int | None,
    values: str | None,
    block_tokens: int | None,
    **columns: str | None,
) -> None:
    """Say what a log holds: its load, lengths, prefix hits and growth.

    FILES are logs with a time and two token counts (CSV, JSON Lines or Parquet), Prometheus or Grafana exports of
    vLLM's counters, LiteLLM's logs, or OpenAI's or Anthropic's usage. Several are read as one.
    """
    from planner.cli.output import progress_bar
    from planner.traffic import Options, read_traffic
    from planner.traffic.showing import as_json, as_text

    named = {role: name for role, name in columns.items() if name is not None}
    options = Options(named, by, time_unit, date_format, step, values, block_tokens)
    with progress_bar("Reading") as progress:
        report = read_traffic(files, options, progress)
    click.echo(json.dumps(as_json(report), indent=2) if wants_json else as_text(report))
