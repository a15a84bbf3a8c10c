"""A sized deployment, as far as an engine has to be told of it."""

from dataclasses import dataclass
from enum import Enum
from math import ceil

# SGLang 1.0.1 runs DeepEP through DeepGEMM, which needs compute capability 9.0 (deep_gemm_wrapper/configurer.py).
ALL_TO_ALL_GENERATIONS = ("hopper", "blackwell")
AMD_GENERATIONS = ("cdna3", "cdna4")


class Role(Enum):
    TOGETHER = "together"
    PREFILL = "prefill"
    DECODE = "decode"


@dataclass(frozen=True, kw_only=True)
class ServedModel:
    name: str
    checkpoint: str = ""  # a Hugging Face id or a path; empty if none is known
    stored_format: str
    experts: int = 0  # in each layer that has them
    prediction_layers: int = 0  # for multi-token prediction
    encoder: bool = False


@dataclass(frozen=True, kw_only=True)
class Hardware:
    name: str
    generation: str
    memory_gib: float  # as the catalog has it, with the driver's part
    gpus_per_node: int
    scale_up_domain: int  # the GPUs on one fast link

    @property
    def has_all_to_all(self) -> bool:
        """Whether the kernels that send each token only to its experts' GPUs can run."""
        return self.generation in ALL_TO_ALL_GENERATIONS and self.scale_up_domain > 1

    def on_blackwell_link(self, gpus: int) -> bool:
        """Whether one NVLink domain of Blackwell GPUs holds this many, as FlashInfer's all-to-all needs."""
        return self.generation == "blackwell" and gpus <= self.scale_up_domain


@dataclass(frozen=True, kw_only=True)
class Pool:
    """Replicas of one layout."""

    replicas: int
    tp: int  # with `dp_attention`, GPUs that each have attention of their own and a share of the experts
    pp: int = 1
    dp_attention: bool = False
    whole_experts: bool = False  # without `dp_attention`, this is "TP 8 + EP"
    most_requests: int  # running at once in a whole replica
    weights_and_cache_gib: float  # on the fullest GPU

    @property
    def gpus(self) -> int:
        """In one replica."""
        return self.tp * self.pp

    @property
    def ranks(self) -> int:
        """Those in a replica that have requests and a cache of their own."""
        return self.tp if self.dp_attention else 1

    @property
    def attention_tp(self) -> int:
        return self.tp // self.ranks

    @property
    def rank_requests(self) -> int:
        """Rounded up, so that the ranks together take the whole batch."""
        return ceil(self.most_requests / self.ranks)

    @property
    def spreads_experts(self) -> bool:
        return self.tp > 1 and (self.dp_attention or self.whole_experts)


@dataclass(frozen=True, kw_only=True)
class Launch:
    engine: str
    model: ServedModel
    gpu: Hardware
    weights: str  # a format, or "stored"
    kv_cache: str
    max_model_len: int
    memory_utilization: float
    step_tokens: int  # the most in a step, on each rank
    draft_tokens: int = 0
    decode: Pool  # without `prefill`, it does both
    prefill: Pool | None = None

    @property
    def pools(self) -> dict[Role, Pool]:
        if self.prefill is None:
            return {Role.TOGETHER: self.decode}
        return {Role.PREFILL: self.prefill, Role.DECODE: self.decode}

    @property
    def needs_draft_checkpoint(self) -> bool:
        return self.draft_tokens > 0 and self.model.prediction_layers == 0

    def nodes(self, pool: Pool) -> int:
        """The servers that one replica spans."""
        return ceil(pool.gpus / self.gpu.gpus_per_node)

    def decode_tokens(self, pool: Pool) -> int:
        """In a full decoding step of one rank: each request's own token, and its drafts."""
        return pool.rank_requests * (1 + self.draft_tokens)

    def redundant_experts(self, pool: Pool) -> int:
        """The copies that give every GPU the same number of experts."""
        return -self.model.experts % pool.tp
