"""Trying a load on every layout. Each search is a chain of cells, since one formula can hold only a few layouts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from planner.formula import Cell, Formula, Rule, Table, Term, ceiling, if_, min_, mod, round_down, round_up, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.serving.candidates import WITHOUT_PIPELINES, Candidate, Prefill
from planner.rules.serving.capacity import NEXT_TO_NOTHING
from planner.rules.serving.deployments import Deployment

# A search's result is a number of GPUs, with the layout's number in sixteenths, so that a tie goes to the first.
PLACES = 16
NEVER_GPUS = 1e12  # a result is past this if no layout can serve
SPLIT_SHARE = 0.8  # split serving is harder to run, so `auto` takes it only for this share of the GPUs, or less


def replicas_for(load: Formula, capacity: Formula) -> Formula:
    return round_up(load / capacity)


def gpus_found(result: Cell) -> Formula:
    return round_down(result)


def place_found(result: Formula) -> Formula:
    return mod(result, 1) * PLACES


class Searched(Table):
    """A row that puts a load, of more than 0 and without float noise, on a deployment."""

    if TYPE_CHECKING:  # declared by each table that is sized

        @property
        def deployment(self) -> Deployment: ...
        @property
        def sized_load(self) -> Formula: ...
        @property
        def spare_replicas(self) -> Formula: ...

    @property
    def prefill(self) -> Prefill:
        return self.deployment.beside(Prefill)

    @rule("Candidates before its own", u.INDEX)
    def before(self) -> Formula:
        """Where its deployment's layouts start."""
        return self.prefill.before

    @rule("GPUs in a prefill replica", u.GPUS)
    def reader_gpus(self) -> Formula:
        """If serving is split."""
        return self.prefill.gpus

    def capacity_on(self, place: Term) -> Formula:
        """What a replica carries on a layout, counted from 1, if served together."""
        return Candidate(self.before + place).capacity

    def slow_capacity_on(self, place: Term) -> Formula:
        return Candidate(self.before + place).slow_capacity

    def gpus_at(self, capacity: Formula, replica_gpus: Term) -> Formula:
        """Whole replicas, and spares."""
        return (replicas_for(self.sized_load, capacity + NEXT_TO_NOTHING) + self.spare_replicas) * replica_gpus

    def readers_for(self, replicas: Formula) -> Formula:
        """The prefill replicas that it takes in place of so many under a steady load, with every hit."""
        return replicas

    def fed_gpus_at(self, load: Formula, fed: Formula) -> Formula:
        """Whole prefill replicas for users at once: enough to keep every decode replica full."""
        return ceiling(ceiling(self.sized_load / load) * self.readers_for(fed)) * self.reader_gpus

    def rate_gpus_at(self, per_load: Formula) -> Formula:
        """Whole prefill replicas for a rate of requests, and the pool's spares. No decode layout changes these."""
        return (round_up(self.sized_load * self.readers_for(per_load)) + self.spare_replicas) * self.reader_gpus

    def prefers_split(self, split: Formula, together: Formula) -> Formula:
        return self.deployment.must_split | ((split < NEVER_GPUS) & (split <= together * SPLIT_SHARE))

    def preferred_gpus(self, split_result: Cell, together_result: Cell) -> Formula:
        split, together = gpus_found(split_result), gpus_found(together_result)
        return if_(self.prefers_split(split, together), split, together)

    @property
    def as_together(self) -> Cell:
        return self.cell("as_together_result")

    @property
    def slow_as_together(self) -> Cell:
        return self.cell("slow_as_together_result")

    @property
    def as_split(self) -> Cell:
        return self.cell("as_split_result")

    @property
    def slow_as_split(self) -> Cell:
        return self.cell("slow_as_split_result")


GpusOn = Callable[[Searched, int], Formula]  # for a row, on a layout


class Search(NamedTuple):
    name: str
    label: str
    gpus_on: GpusOn
    places: Sequence[int]  # the layouts that it tries, from 1
    in_a_cell: int  # how many of them a formula has room for
    on_any: Callable[[Searched], Formula] | None = None  # GPUs that are the same on every layout


def _link(row: Searched, search: Search, places: Sequence[int], previous: str) -> Formula:
    tried = [search.gpus_on(row, place) + place / PLACES for place in places]
    best = min_(row.cell(previous), *tried) if previous else min_(*tried)
    return best + search.on_any(row) if search.on_any and places[-1] == search.places[-1] else best


def declare_search(table: type[Searched], search: Search) -> None:
    meaning = f"The fewest GPUs so far, plus the layout's number over {PLACES}. Huge if no layout can serve."
    previous = ""
    for start in range(0, len(search.places), search.in_a_cell):
        places = search.places[start : start + search.in_a_cell]
        name = f"{search.name}_{'result' if places[-1] == search.places[-1] else places[-1]}"
        build = partial(_link, search=search, places=places, previous=previous)
        table.declare(name, Rule(f"{search.label}, up to {LAYOUTS[places[-1] - 1][0]}", u.SEARCH, meaning, build))
        previous = name


def _replica_gpus(place: int) -> int:
    _, tp, pp, _ = LAYOUTS[place - 1]
    return tp * pp


def _together(row: Searched, place: int) -> Formula:
    return row.gpus_at(row.capacity_on(place), _replica_gpus(place))


def _slow_together(row: Searched, place: int) -> Formula:
    return row.gpus_at(row.slow_capacity_on(place), _replica_gpus(place))


def _in_two_pools(row: Searched, load: Formula, fed: Formula, place: int) -> Formula:
    return (ceiling(row.sized_load / load) + row.spare_replicas) * _replica_gpus(place) + row.fed_gpus_at(load, fed)


def _split(row: Searched, place: int) -> Formula:
    candidate = Candidate(row.before + place)
    return _in_two_pools(row, candidate.load, candidate.fed, place)


def _slow_split(row: Searched, place: int) -> Formula:
    candidate = Candidate(row.before + place)
    return _in_two_pools(row, candidate.slow_load, candidate.slow_fed, place)


def _for_rate(row: Searched) -> Formula:
    return row.rate_gpus_at(row.prefill.per_load)


def _slow_for_rate(row: Searched) -> Formula:
    return row.rate_gpus_at(row.prefill.slow_per_load)


_ALL = range(1, len(LAYOUTS) + 1)
SEARCHES = (
    Search("as_together", "Search together", _together, _ALL, 4),
    Search("as_split", "Search split", _split, WITHOUT_PIPELINES, 2, _for_rate),
)
SLOW_SEARCHES = (
    Search("slow_as_together", "Search together if slow", _slow_together, _ALL, 4),
    Search("slow_as_split", "Search split if slow", _slow_split, WITHOUT_PIPELINES, 2, _slow_for_rate),
)
for _search in SEARCHES:
    declare_search(Searched, _search)
