"""Whether a model's layers divide over the GPUs of a layout, as the engines demand at start-up."""

from planner.formula import Formula, Key, Table, Term, if_, join, mod, round_up, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import AUTO, WITH_WHOLE_EXPERTS, Layout
from planner.rules.serving.rates import TunedSetup
from planner.rules.serving.setups import Setup

VOCABULARY_STEP = 64  # vLLM pads the vocabulary to a multiple of this, and then splits it (vocab_parallel_embedding.py)
LARGE_POWER_OF_TWO = 2**20  # which only the powers of two divide


def _divides(part: Term, whole: Term) -> Formula:
    return mod(whole, part) == 0


class ReplicaSplitting(Table):
    """A set-up on one parallel layout."""

    setup = Key(Setup, "Set-up's row")
    layout = Key(Layout, "Layout's row")

    @property
    def tuned(self) -> TunedSetup:
        return self.setup.beside(TunedSetup)

    @rule("GPUs that split attention", u.GPUS)
    def shards(self) -> Formula:
        """With experts spread, each GPU does the attention of its own requests alone."""
        return if_(self.layout.dp_attention, 1, self.layout.tp)

    @property
    def heads_divide(self) -> Formula:
        """Each GPU needs the same number of whole heads."""
        return _divides(self.shards, self.setup.model.split_heads)

    @property
    def kv_heads_divide(self) -> Formula:
        """Each GPU holds the same number of them, or each of them is copied to the same number of GPUs."""
        heads = self.setup.model.split_kv_heads
        return _divides(self.shards, heads) | _divides(heads, self.shards)

    @rule("Widths divide", u.FLAG)
    def widths_divide(self) -> Formula:
        """The dense matrices and the vocabulary, within the model's most GPUs per layer, which is a power of two."""
        model, shards = self.setup.model, self.shards
        vocabulary = round_up(model.vocab_size / VOCABULARY_STEP) * VOCABULARY_STEP
        within = (shards <= model.max_tp) | ~_divides(shards, LARGE_POWER_OF_TWO)
        return _divides(shards, model.split_width) & _divides(shards, vocabulary) & within

    def slices_hold(self, group: Formula) -> Formula:
        """Whether each GPU's slice of an expert would hold whole groups of this many weights."""
        return _divides(self.layout.tp * group, self.setup.model.split_expert_width)

    @rule("Experts kept whole", u.FLAG)
    def whole_experts(self) -> Formula:
        """Expert parallelism. Where slices would cut through quantized blocks, it works on every release and GPU."""
        stated, needed = self.layout.whole_experts, ~self.slices_hold(self.setup.expert_group)
        return self.layout.dp_attention | if_(stated == "", needed | self.pinned_whole, stated == u.YES)

    @property
    def pinned_whole(self) -> Formula:
        """Whether the layout to use is this one with expert parallelism added."""
        return self.setup.request.layout == join(self.layout.name, WITH_WHOLE_EXPERTS)

    @rule("May write answers", u.FLAG)
    def wanted(self) -> Formula:
        """Any layout may, unless one is pinned."""
        pinned = self.setup.request.layout
        return if_((pinned == AUTO) | self.pinned_whole, True, pinned == self.layout.name)

    @rule("Whole experts can be dealt out", u.FLAG)
    def experts_deal(self) -> Formula:
        """Each GPU needs one. Some engines need an even share, which a wide layout may make up with copies."""
        experts, tp = self.setup.model.experts, self.layout.tp
        return (experts >= tp) & (
            _divides(tp, experts) | self.layout.may_copy_experts | ~self.setup.engine.even_experts
        )

    @rule("Experts divide", u.FLAG)
    def experts_divide(self) -> Formula:
        """As whole experts, or as slices of each."""
        return if_(self.whole_experts, self.experts_deal, self.slices_hold(self.setup.finest_expert_group))

    @rule("Layers divide", u.FLAG)
    def stages_divide(self) -> Formula:
        """Each stage of a pipeline needs a layer, the model must allow the cut, and there can be no draft."""
        model, pp = self.setup.model, self.layout.pp
        return (pp == 1) | ((model.layers >= pp) & (model.pipelines == u.YES) & (self.setup.draft_tokens == 0))

    @rule("Layout suits the model", u.FLAG)
    def valid(self) -> Formula:
        """Whether everything divides."""
        return self.heads_divide & self.kv_heads_divide & self.widths_divide & self.experts_divide & self.stages_divide

    @rule("GPUs, if it suits", u.GPUS)
    def valid_gpus(self) -> Formula:
        """In a replica; 0 if the layout does not suit the model, or another is pinned."""
        return if_(self.valid & self.wanted, self.layout.gpus, 0)

    @property
    def served_as(self) -> Layout:
        """The layout, with expert parallelism added if it needs that."""
        return Layout(if_(self.whole_experts, self.layout.with_whole_experts, self.layout.position))
