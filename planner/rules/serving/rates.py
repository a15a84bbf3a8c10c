"""What a set-up's work costs on one GPU, before it is spread over a layout."""

from functools import partial

from planner.formula import Cell, Formula, Rule, Table, find, if_, link, max_, min_, otherwise, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import BASE, CALIBRATION, Tuning
from planner.rules.inputs.hardware import CALIBRATED
from planner.rules.serving.setups import Setup

SYNCS_PER_LAYER = 2  # one all-reduce after attention, and one after the feed-forward block
PASSES_PER_ALL_REDUCE = 2  # it scatters, and then gathers
USUAL_WIDTH = 4096  # of an 8B model; the coefficient for width is stated for it
BILLION = 1e9  # weights; the coefficient for 4-bit dense layers is stated for so many
MATRICES_PER_EXPERT = 3  # gate, up and down
FOUR_BIT_BELOW_BYTES = 0.9  # 4-bit formats take under 0.6 bytes a weight with their scales, and 8-bit ones take 1
MXFP4_STEP, MXFP4_HOPPER_STEP = 128, 64  # inferred from the weights in vLLM's logs of gpt-oss
INDEX_FLOPS_PER_ELEMENT = 128  # a multiply and an add for each of 64 heads (DeepSeek-V3.2's index_n_heads)
MOST_NEXT_ACCEPTED = 0.99  # whatever is typed, so that the series has a sum
QUEUE_POWERS = (0.2, 1.5)  # whatever is typed, so that neither the wait nor its inverse overflows


class TunedSetup(Table, title="Set-up coefficients", prefix="tuned"):
    """Each set-up's coefficients, in a column for each that Tuning declares, and the rates that they give."""

    @property
    def setup(self) -> Setup:
        return self.beside(Setup)

    @link(Tuning, "Generation's row")
    def generation(self) -> Formula:
        """The factors for its GPU's generation."""
        return find(self.setup.gpu.generation, Tuning.name)

    @link(Tuning, "Engine's row")
    def engine(self) -> Formula:
        """The factors for its engine."""
        return find(self.setup.engine_name, Tuning.name)

    def product(self, name: str) -> Formula:
        own = if_(self.setup.gpu.evidence == CALIBRATED, Tuning(find(CALIBRATION, Tuning.name)).cell(name), 1)
        return Tuning(find(BASE, Tuning.name)).cell(name) * self.generation.cell(name) * self.engine.cell(name) * own

    def __getitem__(self, coefficient: Cell) -> Cell:
        return self.cell(coefficient.name)

    @rule("Extra for the kind of attention", u.US)
    def attention_us(self) -> Formula:
        """In each layer."""
        model = self.setup.model
        latent = if_(model.latent, self[Tuning.latent_layer_us], 0)
        full_share = model.full_attention_flops / max_(model.full_attention_flops + model.window_attention_flops, 1)
        sparse = if_(model.sparse_tokens > 0, self[Tuning.sparse_layer_us], 0)
        return latent + sparse + self[Tuning.full_layer_us] * full_share

    @rule("Fixed time in a layer", u.US)
    def each_layer_us(self) -> Formula:
        """Each small piece of work takes a least time, however fast the GPU."""
        size = self.setup.attention_bytes
        scaling = if_(size < u.BYTES_PER_16_BITS, self[Tuning.scaling_us], 0)
        scaling += if_(size < FOUR_BIT_BELOW_BYTES, self[Tuning.four_bit_us], 0)
        width = self[Tuning.width_us] * self.setup.model.hidden_size / USUAL_WIDTH
        return self[Tuning.layer_us] + width + self.attention_us + scaling

    @rule("Extra for 4-bit dense layers", u.US)
    def converting_us(self) -> Formula:
        """In all layers. Every GPU that shares one repeats it."""
        each = self[Tuning.four_bit_dense_us] / BILLION
        return if_(self.setup.mlp_bytes < FOUR_BIT_BELOW_BYTES, self.setup.model.mlp_params * each, 0)

    @rule("Fixed time in all layers", u.US)
    def layers_us(self) -> Formula:
        """With the extra for experts and for fixed state."""
        model = self.setup.model
        experts = self[Tuning.expert_layer_us] + if_(model.mlp_params > 0, self[Tuning.shared_expert_us], 0)
        states = model.state_layers * self[Tuning.state_layer_us]
        return (
            model.layers * self.each_layer_us + model.expert_layers * experts + states + self.converting_us
        ) * self.lateness

    @rule("Slowness of an older engine", u.FACTOR)
    def lateness(self) -> Formula:
        """Engines have become faster at mixtures of experts. A plan is for the current release, and takes 1."""
        dated = (self.setup.model.experts > 0) & (self.setup.gpu.evidence != CALIBRATED)
        return if_(dated, self[Tuning.expert_progress] ** self.setup.request.age_years, 1)

    @rule("Tokens gained in a step, in published runs", u.FINE_TOKENS)
    def usual_accepted_tokens(self) -> Formula:
        """The one that is sure, and the guesses that are right. Each further guess adds less than the last."""
        first, further = min_(self[Tuning.first_accepted], 1), min_(self[Tuning.next_accepted], MOST_NEXT_ACCEPTED)
        return 1 + first * (1 - further**self.setup.draft_tokens) / (1 - further)

    @rule("Tokens gained in a step", u.FINE_TOKENS)
    def accepted_tokens(self) -> Formula:
        """By each request: as stated, or else as in published runs. 1 without speculation."""
        stated = self.setup.request.accepted_tokens
        return min_(otherwise(stated, self.usual_accepted_tokens), self.checked_tokens)

    @rule("Tokens checked in a step", u.TOKENS)
    def checked_tokens(self) -> Formula:
        """For each request: its own, and its guesses."""
        return 1 + self.setup.draft_tokens

    @rule("Cache time for an answer's token", u.FACTOR)
    def checking(self) -> Formula:
        """Against that without speculation. Guesses share one read of the cache, unless each picks its own tokens."""
        each = if_(self.setup.model.sparse_tokens > 0, 1, self[Tuning.draft_cache])
        return (1 + each * self.setup.draft_tokens) / self.accepted_tokens

    @rule("Time added by guessing ahead", u.FINE_MS)
    def guessing_ms(self) -> Formula:
        """In each step; 0 without speculation."""
        return if_(self.setup.draft_tokens > 0, self[Tuning.draft_step_us] / u.US_PER_MS, 0)

    @rule("Fixed time with the draft's", u.FACTOR)
    def drafting(self) -> Formula:
        """Against the model's alone. The guesses are made one after another."""
        return 1 + self.setup.draft_tokens * self.setup.draft_share * self[Tuning.draft_layers]

    @rule("CPU time for an answer's token", u.FINE_MS)
    def host_ms(self) -> Formula:
        """With its guesses."""
        step_us = self[Tuning.host_us] + self[Tuning.draft_host_us] * self.setup.draft_tokens
        return step_us / u.US_PER_MS / self.accepted_tokens

    @rule("Arithmetic that reading can hide", u.SHARE)
    def hidden_share(self) -> Formula:
        """Of the shorter of the two: the arithmetic, and reading the dense weights."""
        return max_(1 - self[Tuning.unhidden], 0)

    @rule("Cache work that overlaps", u.SHARE)
    def cache_hidden_share(self) -> Formula:
        """Of the shorter of the two: reading a cache, and the arithmetic on it."""
        return max_(1 - self[Tuning.cache_unhidden], 0)

    @rule("Time to sync on this link", u.US)
    def sync_us(self) -> Formula:
        """For each round of an exchange between GPUs."""
        return self[Tuning.all_reduce_us] * if_(self.setup.gpu.link == "pcie", self[Tuning.pcie_sync], 1)

    @rule("Peak compute in this format", u.TFLOPS)
    def native_tflops(self) -> Formula:
        """0 if the GPU cannot compute in it, so that it saves only memory."""
        gpu, kind = self.setup.gpu, self.arithmetic
        fp4 = if_(kind == "fp4", otherwise(gpu.fp4_tflops, 0), 0)
        return if_(kind == "fp8", otherwise(gpu.fp8_tflops, 0), if_(kind == "int8", otherwise(gpu.int8_tops, 0), fp4))

    @rule("Computes in", u.TEXT)
    def arithmetic(self) -> Formula:
        """Where the GPU can."""
        return self.setup.format.arithmetic

    @rule("Compute on small weights", u.TFLOPS)
    def small_tflops(self) -> Formula:
        """Where the format has no faster arithmetic, the weights are unpacked to 16 bits."""
        plain = self.setup.gpu.bf16_tflops
        return if_(self.native_tflops > plain, self.native_tflops, plain * self[Tuning.weight_only_compute])

    def _weights_per_ms(self, weight_bytes: Formula, efficiency: Cell) -> Formula:
        tflops = if_(weight_bytes < u.BYTES_PER_16_BITS, self.small_tflops, self.setup.gpu.bf16_tflops)
        return tflops * self[efficiency] * (u.FLOPS_PER_MS_AT_1_TFLOPS / u.FLOPS_PER_WEIGHT)

    @rule("Attention weights applied in a ms", u.PARAMETERS)
    def attention_per_ms(self) -> Formula:
        """Each to one token."""
        return self._weights_per_ms(self.setup.attention_bytes, Tuning.dense_compute)

    @rule("Dense arithmetic for a token", u.FINE_MS)
    def mlp_ms(self) -> Formula:
        """Feed-forward matrices, on one GPU."""
        return self.setup.model.mlp_params / self._weights_per_ms(self.setup.mlp_bytes, Tuning.dense_compute)

    @rule("Experts' arithmetic for a token", u.FINE_MS)
    def expert_ms(self) -> Formula:
        """The experts that it uses, on one GPU."""
        used = self.setup.model.expert_params * self.setup.model.expert_share
        return used / self._weights_per_ms(self.setup.expert_bytes, Tuning.expert_compute)

    @rule("Width of an expert", u.DECIMAL)
    def expert_width(self) -> Formula:
        """Inside it. At least 1, also for a model without experts."""
        model = self.setup.model
        rows = max_(model.expert_layers * model.experts, 1) * model.hidden_size * MATRICES_PER_EXPERT
        return max_(model.expert_params / rows, 1)

    @rule("Step in an MXFP4 expert's width", u.COUNT)
    def mxfp4_step(self) -> Formula:
        """Each GPU's slice of it is padded to a multiple of this."""
        return if_(self.setup.gpu.generation == "hopper", MXFP4_HOPPER_STEP, MXFP4_STEP)

    @rule("Peak bandwidth in a ms", u.BYTES)
    def bytes_per_ms(self) -> Formula:
        """Of one GPU's memory."""
        return self.setup.gpu.bandwidth_gb_s * u.BYTES_PER_MS_AT_1_GB_S

    def reached_bytes_per_ms(self, share: Formula) -> Formula:
        """Factors that multiply to more than the whole bandwidth give only the whole."""
        return self.bytes_per_ms * min_(share, 1)

    @rule("Experts read in a ms", u.BYTES)
    def expert_bytes_per_ms(self) -> Formula:
        """The memory bandwidth that is really reached."""
        four_bit = if_(self.setup.expert_bytes < FOUR_BIT_BELOW_BYTES, self[Tuning.four_bit_experts], 1)
        return self.reached_bytes_per_ms(self[Tuning.expert_bandwidth] * four_bit) / self.lateness

    @rule("Network bytes in a ms", u.BYTES)
    def network_bytes_per_ms(self) -> Formula:
        """For each GPU, as really reached."""
        peak_gb_s = self.setup.gpu.network_gbit / u.BITS_PER_BYTE
        return peak_gb_s * self[Tuning.network_bandwidth] * u.BYTES_PER_MS_AT_1_GB_S

    @rule("A token's traffic in all-reduces", u.BYTES)
    def reduced_bytes(self) -> Formula:
        """Through all layers, for each GPU that shares them."""
        model = self.setup.model
        return model.layers * model.hidden_size * (SYNCS_PER_LAYER * PASSES_PER_ALL_REDUCE * u.BYTES_PER_16_BITS)

    @rule("A token's traffic to one expert", u.BYTES)
    def copy_bytes(self) -> Formula:
        """There and back, through all layers."""
        return self.setup.model.expert_layers * self.setup.model.hidden_size * self[Tuning.expert_copy_bytes]

    @rule("Cache handed over in a ms", u.BYTES)
    def handover_bytes_per_ms(self) -> Formula:
        """By one GPU: over the fast link where that joins several servers, and otherwise over the network."""
        gpu = self.setup.gpu
        over_link = gpu.link_gb_s * self[Tuning.link_bandwidth] * u.BYTES_PER_MS_AT_1_GB_S
        return if_(gpu.scale_up_domain > gpu.gpus_per_node, over_link, self.network_bytes_per_ms)

    @rule("Peak 16-bit work in a ms", u.FLOPS)
    def flops_per_ms(self) -> Formula:
        """Of one GPU."""
        return self.setup.gpu.bf16_tflops * u.FLOPS_PER_MS_AT_1_TFLOPS

    @rule("Attention work in a ms", u.FLOPS)
    def attention_flops_per_ms(self) -> Formula:
        """Of one GPU, on a prompt."""
        return self.flops_per_ms * self[Tuning.attention_compute]

    @rule("Work for a prompt's token", u.FINE_MS)
    def token_ms(self) -> Formula:
        """On one GPU, without its attention to other tokens."""
        weights_ms = self.setup.model.attention_params / self.attention_per_ms + self.mlp_ms + self.expert_ms
        return weights_ms + self.activation_ms

    @rule("Traffic for a token", u.FINE_MS)
    def activation_ms(self) -> Formula:
        """Norms and sums between the matrices. Every GPU that shares a layer repeats them."""
        model = self.setup.model
        return model.layers * model.hidden_size * self[Tuning.activation_bytes] / self.bytes_per_ms

    @rule("Cache read in a ms", u.BYTES)
    def cache_bytes_per_ms(self) -> Formula:
        """The memory bandwidth that is really reached."""
        unpacking = if_(self.setup.kv_cache == "fp8", self[Tuning.fp8_cache], 1)
        return self.reached_bytes_per_ms(self[Tuning.cache_bandwidth] * unpacking)

    @rule("Work on any pair of tokens", u.FLOPS)
    def pair_flops(self) -> Formula:
        """Full attention or, where it is sparse, only the score that picks the tokens to read."""
        model = self.setup.model
        return if_(
            model.sparse_tokens > 0, model.indexer_elements * INDEX_FLOPS_PER_ELEMENT, model.full_attention_flops
        )

    @rule("Power of the wait", u.FACTOR)
    def wait_power(self) -> Formula:
        """The wait for a first token grows as this power of the other requests. An encoder waits for them all."""
        least, most = QUEUE_POWERS
        return if_(self.setup.model.encoder == u.YES, 1, min_(max_(self[Tuning.queue_power], least), most))

    @rule("Matrices at peak rate", u.FINE_MS)
    def peak_token_ms(self) -> Formula:
        """The least time that one GPU could take over a token's weights, in the fastest arithmetic in use."""
        model = self.setup.model
        used = model.live_attention_params + model.mlp_params + model.expert_params * model.expert_share
        peak = max_(self.native_tflops * u.FLOPS_PER_MS_AT_1_TFLOPS, self.flops_per_ms)
        return u.FLOPS_PER_WEIGHT * used / peak


for _name, _input in Tuning.inputs().items():
    TunedSetup.declare(_name, Rule(_input.label, _input.unit, _input.meaning, partial(TunedSetup.product, name=_name)))
