"""What a fit to measured runs gives: the content of speed.yaml, which benchmarks/refit.py writes."""

from typing import TypeAlias, TypedDict

from planner.catalog.rows import Value

Factors: TypeAlias = dict[str, float]  # by coefficient
ScopedFactors: TypeAlias = dict[str, Factors]  # by what they apply to, such as a GPU generation or an engine


class Range(TypedDict):
    """Real time over estimated time. One run in ten lies beyond each end."""

    slow: float
    fast: float


class Fitted(TypedDict):
    coefficients: ScopedFactors  # `base` holds the values, and every other scope multiplies them
    statistics: Factors  # on the wait behind others, by the statistic that a run reports
    releases: ScopedFactors  # on an engine's overhead, by span of releases and size of GPU
    ttft_range: Range
    ranges: dict[str, Factors]  # by kind of evidence: the ends that the table Confidence declares


class GpuRecord(TypedDict):
    """The cells by which a measured GPU is recognised."""

    name: Value
    generation: Value
    bandwidth_gb_s: Value
    bf16_tflops: Value


class ModelRecord(TypedDict):
    """What is compared to tell whether a model is, or is like, a measured one."""

    dimensions: list[float]
    active_params: int  # only those in the layers' matrices, since they set the speed
    kinds: list[str]  # of layer


class MeasuredModel(ModelRecord):
    well_measured: bool


class Evidence(TypedDict):
    """What the runs of a fit cover."""

    gpus: list[GpuRecord]
    models: list[MeasuredModel]


class ShippedFit(Fitted, Evidence):
    """The whole file."""
