"""Published deployments, sized under default settings. They check the model's form, and are not fitted to."""

from pathlib import Path

import pandas as pd

import planner

FILES = ("cases/fleets/deepseek-day.yaml", "cases/fleets/lmsys.yaml")
# By service: DeepSeek's published day at its peak, and the LMSYS blog of 2025-05-05 and 2025-09-25.
PUBLISHED_GPUS = {"deepseek": 2224, "v3-on-96-h100": 96, "r1-on-72-gb200": 72}


def sized_fleets(folder: Path) -> pd.DataFrame:
    """The table `sizing`, by service."""
    return pd.concat(planner.evaluate(planner.load(folder / file)).sizing for file in FILES).set_index("service")
