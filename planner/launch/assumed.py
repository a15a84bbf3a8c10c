"""From a sized service or grid row to the deployment that its figures assume."""

from dataclasses import replace
from math import ceil

from planner.catalog.models import checkpoint_of
from planner.engine.result import Result
from planner.errors import InputError
from planner.formula import Evaluation, Formula
from planner.launch.deployment import Hardware, Launch, Pool, ServedModel
from planner.launch.script import command_lines
from planner.launch.shell import comment
from planner.rules.grid.rows import GridRow
from planner.rules.plan.needs import AS_TESTED, Need
from planner.rules.serving.candidates import Candidate
from planner.rules.serving.sizing import Sized
from planner.rules.units import YES


def script_for_row(result: Result, row: int, title: str) -> str:
    """Rows count from 0."""
    sized = GridRow(row + 1)
    if not result.evaluation.item(sized.feasible):
        raise InputError(f"{title} cannot be served. {result.evaluation.item(sized.reason)}")
    return _titled(title, _launch(result, sized, sized.decode_gpus))


def script_for_service(result: Result, row: int, title: str) -> str:
    """For one of its regions. Rows count from 0."""
    need, value = Need(row + 1), result.evaluation.item
    for fault, cause in (
        (need.hosted, "is bought by the token, so it has no server to start."),
        (need.load.is_fixed, "is a fixed number of GPUs, so the planner assumes no server for it."),
        (need.unserved > 0, f"cannot be served. {value(need.reason)}"),
        (~need.busy, "has no demand. Name another quarter."),
        (need.estimate.position == 0, "names no model. Start its server as in its load test."),
        (need.tested & (need.split > 0), "is sized by a load test of split serving. Start it as that was."),
        (need.layout == AS_TESTED, "is sized by its load test. Start it as that was, or pin the `layout` that it had."),
        (~need.estimate.feasible, "meets its targets only in its load test. Start it as that was."),
    ):
        if value(fault):
            raise InputError(f"{title} {cause}")
    if (regions := value(need.regions)) > 1:
        title += f", in each of its {regions:.0f} regions"
    estimate = need.estimate
    launch = _launch(result, estimate, need.replicas / need.share / need.regions * need.replica_gpus)
    if value(estimate.chosen.random & ~estimate.splits):  # a burst must find room, and not wait for a place
        launch = replace(launch, decode=replace(launch.decode, most_requests=int(value(estimate.candidate.room))))
    if value(need.share) < 1:
        title += ", with the rest of its pool"
        sharing = result.evaluation[Need.group] == value(need.group)
        longest_tokens = result.evaluation[Need().load.phase.longest_tokens][sharing].max()
        launch = replace(launch, max_model_len=ceil(longest_tokens))
    return _titled(title, launch)


def _titled(title: str, launch: Launch) -> str:
    return f"{comment(title)}\n{command_lines(launch)}"


def _pool(evaluation: Evaluation, candidate: Candidate, gpus: Formula, requests: Formula) -> Pool:
    replica, value = candidate.replica, evaluation.item
    return Pool(
        replicas=round(value(gpus / replica.layout.gpus)),
        tp=int(value(replica.layout.tp)),
        pp=int(value(replica.layout.pp)),
        dp_attention=value(replica.layout.dp_attention),
        whole_experts=value(replica.whole_experts),
        most_requests=int(value(requests)),
        weights_and_cache_gib=value(replica.weights_gib + replica.kv_budget_gib),
    )


def _launch(result: Result, sized: Sized, decode_gpus: Formula) -> Launch:
    evaluation, value = result.evaluation, result.evaluation.item
    ask, reader = sized.deployment, sized.prefill.candidate
    model, gpu, name = ask.setup.model, ask.setup.gpu, value(ask.setup.model.name)
    prefill = None
    if value(sized.splits):
        held = reader.replica.requests_of(ask.held_tokens, ask.held_window_tokens)
        prefill = _pool(evaluation, reader, sized.prefill_gpus, held)
    return Launch(
        engine=value(ask.request.engine),
        model=ServedModel(
            name=name,
            checkpoint=checkpoint_of(result.scenario.rows("models")[name]),
            stored_format=value(model.stored_format),
            experts=int(value(model.experts)),
            prediction_layers=int(value(model.prediction_layers)),
            encoder=value(model.encoder == YES),
        ),
        gpu=Hardware(
            name=value(gpu.name),
            generation=value(gpu.generation),
            memory_gib=value(gpu.memory_gib),
            gpus_per_node=int(value(gpu.gpus_per_node)),
            scale_up_domain=int(value(gpu.scale_up_domain)),
        ),
        weights=value(ask.request.weights),
        kv_cache=value(ask.request.kv_cache),
        max_model_len=ceil(value(ask.longest_tokens)),
        memory_utilization=value(ask.request.memory_utilization),
        step_tokens=int(value(ask.setup.step_tokens)),
        draft_tokens=int(value(ask.setup.draft_tokens)),
        decode=_pool(evaluation, sized.candidate, decode_gpus, sized.batch),
        prefill=prefill,
    )
