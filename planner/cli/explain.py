"""`planner explain`."""

from pathlib import Path

import click

from planner.cli.options import scenario_argument, set_option
from planner.cli.subjects import picked, words_argument


@click.command()
@scenario_argument
@words_argument
@click.option("--depth", type=click.IntRange(0), default=99, help="How many levels to unfold.  [default: all]")
@set_option
def explain(scenario: Path, words: tuple[str, ...], depth: int, sets: tuple[str, ...]) -> None:
    """Unfold one result into the rules and inputs behind it.

    Name a service and a quarter (by default the last), or a grid row by its number or its values. For one that cannot
    be served, find the nearest change that would work.
    """
    from planner.analysis.explain import explain as lines

    click.echo("\n".join(lines(picked(scenario, words, sets), depth)))
