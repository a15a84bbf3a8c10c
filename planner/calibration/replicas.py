"""From the runs of a whole deployment to those of one replica, which is what the rules describe."""

import pandas as pd


def replicas(runs: pd.DataFrame) -> "pd.Series[float]":
    """As stated, or one for each data-parallel copy. With data-parallel attention, those are parts of one replica."""
    return runs["replicas"].fillna(copies(runs))


def is_split(runs: pd.DataFrame) -> "pd.Series[bool]":
    return runs["disaggregated"].astype(bool)


def prefill_gpus(runs: pd.DataFrame) -> "pd.Series[float]":
    """0 for a run that was served together."""
    return (runs["prefill_workers"] * runs["prefill_tp"] * runs["prefill_pp"]).where(is_split(runs), 0)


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


def decode_side(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's replica that writes, as a server on its own."""
    return runs.assign(disaggregated=False)


def prefill_side(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's replica that reads prompts, as a server on its own. It is the same one unless the run was split."""
    split = is_split(runs)
    layout = {name: runs[f"prefill_{name}"].where(split, runs[name]) for name in ("tp", "pp", "ep", "dp_attention")}
    return decode_side(runs).assign(**layout)
