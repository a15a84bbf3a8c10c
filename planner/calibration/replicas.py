"""From the runs of a whole deployment to those of one replica, which is what the rules describe."""

import pandas as pd


def replicas(runs: pd.DataFrame) -> "pd.Series[float]":
    """As stated, or one for each data-parallel copy. With data-parallel attention, those are parts of one replica."""
    return runs["replicas"].fillna(runs["servers"].where(is_split(runs))).fillna(copies(runs))


def is_split(runs: pd.DataFrame) -> "pd.Series[bool]":
    return runs["disaggregated"].astype(bool) | (runs["prefill_workers"] > 0) | (runs["prefill_gpus"] > 0)


def copies(runs: pd.DataFrame) -> "pd.Series[float]":
    """Of the model, in one server."""
    return runs["dp"].fillna(1).mask(runs["dp_attention"].astype(bool), 1)


def in_flight(runs: pd.DataFrame) -> "pd.Series[float]":
    """Unlike `concurrency`, it is under 1 if the server was often idle."""
    return runs["mean_in_flight"].where(runs["mean_in_flight"] > 0, runs["concurrency"])


def busy_replicas(runs: pd.DataFrame) -> "pd.Series[float]":
    """How many are at work, on average. The deployment's throughput is this many times that of one at work."""
    return in_flight(runs).clip(upper=replicas(runs))


def one_replica(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's load and throughput on one replica, while it is at work. They are taken to share the load evenly."""
    busy = busy_replicas(runs)
    return runs.assign(
        concurrency=in_flight(runs) / busy,
        output_tokens_per_s=runs["output_tokens_per_s"] / busy,
        prefill_workers=runs["prefill_workers"] / busy,
    )
