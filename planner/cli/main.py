"""The `planner` command."""

import gc
import warnings
from typing import Any

import click

from planner.cli.batch import batch
from planner.cli.build import build, table
from planner.cli.calibrate import calibrate
from planner.cli.catalogs import init, list_catalog
from planner.cli.explain import explain
from planner.cli.inspect import inspect
from planner.cli.launch import launch
from planner.cli.predict import predict
from planner.cli.round_trip import diff, pull, roll
from planner.cli.stopping import stoppable
from planner.cli.streams import accept_any_text
from planner.cli.traffic import traffic
from planner.errors import InputError, InputWarning

BAD_INPUT = 2
OBJECTS_BETWEEN_COLLECTIONS = 200_000  # with Python's 700, collecting garbage takes a tenth of a build


class _Planner(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as a program, which owns its process."""
        with stoppable():
            return super().__call__(*args, **kwargs)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        accept_any_text()
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            try:
                return super().invoke(ctx)
            except InputError as error:
                click.echo(f"Error: {error}", err=True)
                ctx.exit(BAD_INPUT)


@click.group(
    cls=_Planner,
    commands=[
        init,
        build,
        table,
        explain,
        launch,
        batch,
        diff,
        pull,
        roll,
        list_catalog,
        inspect,
        predict,
        calibrate,
        traffic,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="llm-capacity-planner")
def main() -> None:
    """Plan the GPUs for serving language models, and get a workbook with live formulas.

    Start with `planner init`, then `planner build scenario.yaml`. A SCENARIO is a YAML file, or a workbook that the
    planner built, edited or not.
    """
