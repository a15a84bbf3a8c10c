"""`planner launch`."""

from pathlib import Path

import click

from planner.cli.options import scenario_argument, set_option
from planner.cli.subjects import picked, words_argument


@click.command()
@scenario_argument
@words_argument
@set_option
def launch(scenario: Path, words: tuple[str, ...], sets: tuple[str, ...]) -> None:
    """Print the vLLM or SGLang command lines that a result assumes.

    Name a service and a quarter (by default the last), or a grid row by its number or its values.
    """
    from planner.engine.result import Result
    from planner.launch.assumed import script_for_row, script_for_service

    subject = picked(scenario, words, sets)
    script = script_for_service if subject.is_service else script_for_row
    click.echo(script(Result(subject.scenario), subject.row, subject.title), nl=False)
