"""The table of requests, and its joins with the layouts that are tried."""

import numpy as np
import pandas as pd

from planner.engine.frames import arrays_of
from planner.engine.tables import numbered
from planner.formula import Array, Data
from planner.rules.askers import Asker
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.serving.candidates import Candidate, Prefill
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.rates import TunedSetup
from planner.rules.serving.replicas import Replica
from planner.rules.serving.requests import Request
from planner.rules.serving.setups import Setup
from planner.rules.serving.verdicts import Verdict

TRIED = pd.DataFrame({"layout": np.arange(1, len(LAYOUTS) + 1)})


def serving_tables(requests: pd.DataFrame, layouts: pd.DataFrame) -> Data:
    """All that the rules of serving evaluate, for some requests.

    `requests` has columns of Request, and `setup`: a number, counting up from 1, that requests with the same model,
    GPU, formats and engine share. `layouts` has a `layout` to try on every set-up or, with `setup` too, on that one;
    the candidates are then in the order of the layouts.
    """
    deployments = pd.DataFrame({"deployment": np.arange(1, len(requests) + 1), "setup": requests["setup"].to_numpy()})
    setups = deployments.drop_duplicates("setup")
    replicas = layouts if "setup" in layouts else setups[["setup"]].merge(layouts, how="cross")
    replicas = replicas.assign(replica=np.arange(1, len(replicas) + 1))
    if "setup" in layouts:
        candidates = replicas.merge(deployments, on="setup", how="left")
    else:
        candidates = deployments.merge(replicas, on="setup", how="left")
    return {
        Request: arrays_of(requests.drop(columns="setup")),
        Setup: {"request": setups["deployment"].to_numpy()},
        TunedSetup: numbered(len(setups)),
        Replica: arrays_of(replicas[["setup", "layout"]]),
        Deployment: arrays_of(deployments[["setup"]]),
        Prefill: numbered(len(deployments)),
        Verdict: numbered(len(deployments)),
        Candidate: arrays_of(candidates[["deployment", "replica"]]),
    }


class Requests:
    """Gathers the requests of a grid, of services and of the Calculator into one table."""

    def __init__(self) -> None:
        self._parts: list[pd.DataFrame] = []
        self._requests = self._setups = 0

    def add(self, asker: Asker, setups: Array) -> Array:
        """Add an asker's rows, given each one's set-up counting up from 0. Returns their positions in the table."""
        items = np.arange(1, len(setups) + 1)
        self._parts.append(pd.DataFrame({"asker": int(asker), "item": items, "setup": setups + self._setups + 1}))
        positions = items + self._requests
        self._requests += len(setups)
        self._setups += int(setups.max(initial=-1)) + 1
        return positions

    def add_each(self, asker: Asker, count: int) -> Array:
        """Add rows that each have a set-up of their own."""
        return self.add(asker, np.arange(count))

    def tables(self) -> Data:
        return serving_tables(pd.concat(self._parts, ignore_index=True), TRIED)
