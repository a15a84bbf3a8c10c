"""Changes to a service that might save money, each with its catch."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.rules.inputs.hardware import EXTRAPOLATED
from planner.rules.inputs.prices import Price
from planner.rules.inputs.services import Service
from planner.rules.plan.phases import Phase
from planner.rules.plan.profiles import Profile
from planner.rules.reports.alternatives import ServiceTotal
from planner.rules.serving.deployments import Deployment
from planner.rules.units import YES
from planner.scenario.effects import allowed_gpus, pool_of
from planner.scenario.raw import Tree, as_list

MOST_SERVICES_TRIED = 30  # the dearest
SLOWER_SHARE = 0.8  # of the speed target
DRAFT_TOKENS = 2
NOT_IN_SETTINGS = set("=;[]")  # no setting can name a service that has one of these in its name
WIDE_FORMATS = ("bf16", "fp32")
HOSTED_CATCH = "Prompts leave the company, and the host sets the speed, the limits, the number format and the price."
GPU_CATCH = "Its price is the price list's, and its speed an estimate. Get a quote and a load test."
WEIGHTS_CATCH = "Answers may be slightly worse. Check their quality."
CACHE_CATCH = "Answers on long prompts may be slightly worse. Check their quality."
DRAFT_CATCH = "It needs a draft model, and the gain depends on how often that guesses right. Load-test it."
SLOWER_CATCH = "Answers appear more slowly at the peak."
POOL_CATCH = "They share one deployment: its releases, its outages and each other's peaks."


class Idea(NamedTuple):
    services: tuple[str, ...]  # all of a pool change together
    settings: Tree
    what: str
    catch: str

    @property
    def kind(self) -> tuple[str, ...]:
        """The same for each of a service's other GPUs."""
        return *self.services, *self.settings

    @property
    def assignments(self) -> list[str]:
        return [f"services.{name}.{key}={value}" for name in self.services for key, value in self.settings.items()]


def _for_one(result: Result, number: int, names: tuple[str, ...], gpus: list[str]) -> Iterator[Idea]:
    value, service, profile = result.evaluation.item, Service(number), Profile(number)
    ask = Deployment(Phase(service.first_phase).deployment_row)
    keeps_its_model = value(service.migration_model) in ("", value(service.model))
    if value(profile.host) and keeps_its_model and len(names) == 1:
        host = value(profile.usual_api.name)
        yield Idea(names, {"api": host}, f"Buy it by the token, as {host}", HOSTED_CATCH)
    entry = Plan(result.scenario).services[names[0]]
    allowed = [*allowed_gpus(entry), *as_list(entry.get("gpus"))]
    yield from (Idea(names, {"gpus": gpu}, f"Run it on {gpu}", GPU_CATCH) for gpu in gpus if gpu not in allowed)
    if value(ask.setup.format.name) in WIDE_FORMATS:
        yield Idea(names, {"weights": "fp8"}, "Store the model in 8 bits", WEIGHTS_CATCH)
    if not value(ask.writes):
        return
    if value(service.kv_cache) in WIDE_FORMATS:
        yield Idea(names, {"kv_cache": "fp8"}, "Store its memory of conversations in 8 bits", CACHE_CATCH)
    if not value(service.draft_tokens):
        yield Idea(names, {"draft_tokens": DRAFT_TOKENS}, "Guess ahead (speculative decoding)", DRAFT_CATCH)
    if (slower := round((speed := value(profile.tokens_per_second)) * SLOWER_SHARE)) and slower < speed:
        yield Idea(
            names, {"tokens_per_second": slower}, f"Aim for {slower} tokens a second, not {speed:g}", SLOWER_CATCH
        )


def _pools(result: Result, numbers: dict[str, int]) -> Iterator[Idea]:
    """Services that run the same thing, and are not yet all in one pool."""
    services, alike = Plan(result.scenario).services, defaultdict(list)
    keys = ("model", "gpu", "weights", "kv_cache", "engine", "serving", "draft_tokens", "regions")
    columns = [result.evaluation[Service().cell(key)] for key in keys]
    for name, number in numbers.items():
        alike[tuple(column[number - 1] for column in columns)].append(name)
    for (model, gpu, *_), names in alike.items():
        if len({pool_of(services[name]) or number for number, name in enumerate(names)}) > 1:
            what = f"Share replicas with {names[1]}" + (f" and {len(names) - 2} more" if len(names) > 2 else "")
            yield Idea(tuple(names), {"pool": f"{model}-on-{gpu}"}, what, POOL_CATCH)


def ideas(result: Result) -> Iterator[Idea]:
    """For the services that run a model on GPUs of their own."""
    values, services = result.evaluation, Plan(result.scenario).services
    numbers = {
        name: number
        for number, (name, service) in enumerate(services.items(), start=1)
        if "model" in service and "api" not in service and allowed_gpus(service) and not set(name) & NOT_IN_SETTINGS
    }
    known = values[Price().gpu.evidence] != EXTRAPOLATED
    gpus = values[Price.name][known & ~np.isnan(values[Price.on_demand_usd])].tolist()
    units: dict[object, list[str]] = defaultdict(list)
    for name, number in numbers.items():
        units[pool_of(services[name]) or number].append(name)
    expense = dict(zip(services, values[ServiceTotal.expense], strict=True))
    for names in sorted(units.values(), key=lambda names: -sum(map(expense.__getitem__, names)))[:MOST_SERVICES_TRIED]:
        yield from _for_one(result, numbers[names[0]], tuple(names), gpus)
    yield from _pools(
        result, {name: number for name, number in numbers.items() if services[name].get("deferrable") != YES}
    )
