"""The pools of GPUs that a run had: what is missing is derived, and what disagrees is refused."""

from collections.abc import Collection
from typing import Any, NamedTuple

from planner.errors import InputError
from planner.spelling import option_of

PREFILL_SIZES = ("prefill_workers", "prefill_gpus")
PREFILL_LAYOUT = ("prefill_ep", "prefill_dp_attention")
PREFILL_COLUMNS = (*PREFILL_SIZES, "prefill_tp", *PREFILL_LAYOUT)


class Pool(NamedTuple):
    """The names of its columns."""

    workers: str
    gpus: str
    tp: str


PREFILL, DECODE = Pool("prefill_workers", "prefill_gpus", "prefill_tp"), Pool("decode_workers", "decode_gpus", "tp")


def either_way(name: str) -> str:
    """For messages: a column, and the option that fills it in."""
    return f"{name} ({option_of(name)})"


def settle_pools(run: dict[str, Any], stated: Collection[str], writes: bool) -> None:
    """Fill in `disaggregated`, `replicas` and both pools' columns."""
    run["disaggregated"] = _is_split(run, stated)
    if "tp" not in stated:
        run["tp"] = None
    copies = 1 if run["dp_attention"] else run["dp"] or 1
    if run["replicas"] and (run["disaggregated"] or run["decode_workers"] or run["decode_gpus"]):
        _count_replicas_as_workers(run, copies)
    if run["disaggregated"]:
        if not writes:
            raise InputError("an encoder writes no answer, so it cannot be split. Remove its prefill pool.")
        _settle_split(run, stated, run["pp"] * copies)
    else:
        _complete_decode(run, run["pp"] * copies)
    if run["decode_workers"]:
        run["replicas"] = run["decode_workers"] * copies


def _is_split(run: dict[str, Any], stated: Collection[str]) -> bool:
    """Tables of both kinds of run may repeat `tp` as the `prefill_tp` of one that was served together."""
    sized = next((name for name in PREFILL_SIZES if run[name]), None)
    denied = [name for name in ("disaggregated", *PREFILL_SIZES) if name in stated and not run[name]]
    if denied and (claim := sized or ("disaggregated" if run["disaggregated"] else None)):
        raise InputError(f"{claim} says that it was split, but {denied[0]} says that it was not. Correct one of them.")
    return not denied and bool(run["disaggregated"] or sized or run["prefill_tp"])


def _count_replicas_as_workers(run: dict[str, Any], copies: int) -> None:
    workers = run["decode_workers"] or max(run["replicas"] // copies, 1)
    if run["replicas"] != workers * copies:
        raise InputError(
            f"replicas is {run['replicas']:,}, but its decode workers hold {workers * copies:,}. Give only "
            f"{either_way('decode_workers')}."
        )
    run["decode_workers"] = workers


def _settle_split(run: dict[str, Any], stated: Collection[str], decode_groups: int) -> None:
    """A pool that is not sized has the rest of `gpus`. A prefill worker is like a decode worker, unless it says."""
    for name in (DECODE.workers, DECODE.gpus):
        if run[name] == 0:
            raise InputError(f"it was split, but {name} is 0. Give the size of the pool that wrote the answers.")
    has_decode, has_prefill = (bool(run[pool.workers] or run[pool.gpus]) for pool in (DECODE, PREFILL))
    if not has_prefill and not (has_decode and run["gpus"]):
        raise InputError(
            "it ran on separate prefill and decode servers, but does not say how many read prompts. Give "
            f"{either_way(PREFILL.workers)} or {either_way(PREFILL.gpus)}, and {either_way(PREFILL.tp)}."
        )
    if has_decode:
        _complete_decode(run, decode_groups)
    if not has_prefill:
        run[PREFILL.gpus] = _rest(run, DECODE)
    _complete(run, PREFILL, run["prefill_pp"], usual_tp=run["tp"] or 1)
    if not has_decode:
        run |= {DECODE.gpus: _rest(run, PREFILL)} if run["gpus"] else {DECODE.workers: 1}
        _complete_decode(run, decode_groups)
    if run[PREFILL.tp] == run["tp"]:
        run |= {name: run[name.removeprefix("prefill_")] for name in PREFILL_LAYOUT if name not in stated}


def _rest(run: dict[str, Any], known: Pool) -> int:
    rest: int = run["gpus"] - run[known.gpus]
    if rest < 1:
        raise InputError(
            f"gpus is {run['gpus']:,}, and one pool alone has {run[known.gpus]:,}. Count both pools in gpus."
        )
    return rest


def _complete_decode(run: dict[str, Any], groups: int) -> None:
    """Several GPUs are never taken to be as many workers."""
    _complete(run, DECODE, groups, usual_tp=None if (run[DECODE.gpus] or 0) > groups else 1)


def _complete(run: dict[str, Any], pool: Pool, groups: int, usual_tp: int | None) -> None:
    """GPUs are workers × tp × groups, so any two of the three columns give the third."""
    workers, gpus, tp = run[pool.workers], run[pool.gpus], run[pool.tp]
    if not tp and workers and gpus:
        tp, spare = divmod(gpus, workers * groups)
        if spare:
            raise InputError(
                f"{pool.gpus} is {gpus:,}, which does not divide over {workers:,} {pool.workers}. Correct one of them."
            )
    if not (tp := tp or usual_tp):
        raise InputError(
            f"{pool.gpus} is {gpus:,}, but nothing says how they were used. Give {either_way(pool.tp)} or "
            f"{either_way(pool.workers)}."
        )
    each = tp * groups
    if workers and gpus and gpus != workers * each:
        raise InputError(
            f"{pool.gpus} is {gpus:,}, but {workers:,} {pool.workers} of {each:,} GPUs each have {workers * each:,}. "
            f"{pool.tp} is for one worker, and {pool.gpus} for the whole pool."
        )
    if gpus and gpus % each:
        raise InputError(
            f"{pool.gpus} is {gpus:,}, which is no whole number of workers of {each:,} GPUs. Give the "
            f"{either_way(pool.tp)} that it ran with."
        )
    run[pool.tp] = tp
    if workers or gpus:
        workers = workers or gpus // each
        run |= {pool.workers: workers, pool.gpus: workers * each}
