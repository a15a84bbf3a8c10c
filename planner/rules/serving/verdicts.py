"""Whether a request can be served on any layout and, if not, why."""

from planner.formula import (
    Formula,
    Table,
    choose,
    fixed,
    greatest,
    if_,
    join,
    known,
    link,
    max_,
    place_of_smallest,
    rule,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.hardware import AUTO, LAYOUTS
from planner.rules.inputs.models import Model
from planner.rules.serving.candidates import WITHOUT_PIPELINES, Candidate, Prefill
from planner.rules.serving.capacity import NEVER_MS, slowness_at
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.replicas import Replica

NO_OBSTACLE, NO_PRICE, REFUSED, NO_ROOM, SLOW, LATE, NO_LAYOUT = range(1, 8)


class Verdict(Table, title="Verdicts", prefix="verdict"):
    """Whether each deployment can be served on any layout and, if not, why."""

    @property
    def deployment(self) -> Deployment:
        return self.beside(Deployment)

    @rule("Candidates before its own", u.INDEX)
    def before(self) -> Formula:
        """Where its deployment's layouts start."""
        return self.beside(Prefill).before

    @link(Candidate, "Fastest candidate's row")
    def fastest(self) -> Formula:
        """The layout that fits, and writes fastest for a single user."""
        return self.before + place_of_smallest(self.beside(Prefill).on_each_layout(Candidate.lone_ms))

    @rule("Best time for a token", u.MS)
    def best_ms(self) -> Formula:
        """For a single user, on that layout; very long if none fits."""
        fastest = self.fastest
        split = fastest.apart.lone_ms * slowness_at(fastest.decode_slow, self.deployment.request.cautious)
        return if_(self.deployment.must_split & (fastest.room > 0), split, fastest.lone_ms)

    @rule("Wait for the first token, at best", u.MS)
    def best_first_ms(self) -> Formula:
        """For a single user, on that layout or, if serving must be split, on the quickest for prefill."""
        together = self.fastest.slowest_first_ms * self.fastest.slowness
        return if_(self.deployment.must_split, self.beside(Prefill).best_first_ms, together)

    @rule("Can be served together", u.FLAG)
    def together(self) -> Formula:
        """Whether some layout meets both targets."""
        return max_(*(Candidate(self.before + place).batch for place in range(1, len(LAYOUTS) + 1))) > 0

    @rule("Can be served split", u.FLAG)
    def splittable(self) -> Formula:
        """Whether some layout reads prompts in time, and some layout writes fast enough."""
        return max_(*(Candidate(self.before + place).answers for place in WITHOUT_PIPELINES)) > 0

    @link(Model, "Model's row")
    def model(self) -> Formula:
        """Its row among the models."""
        return self.deployment.setup.model.position

    @rule("Most GPUs in a replica", u.GPUS)
    def most_gpus(self) -> Formula:
        """In the largest layout that the model's dimensions allow."""
        return greatest(Replica.valid_gpus, Replica.setup.position == self.deployment.setup.position)

    @rule("Obstacle, if it is not served", u.INDEX)
    def first_obstacle(self) -> Formula:
        """The first that stands in the way."""
        ask = self.deployment
        late = (self.best_first_ms > ask.ttft_limit_ms) & (self.best_first_ms < NEVER_MS)
        first_met = if_(late, LATE, NO_LAYOUT)
        for obstacle, met in (
            (SLOW, self.best_ms > ask.tpot_limit_ms),
            (NO_ROOM, self.best_ms >= NEVER_MS),
            (NO_LAYOUT, self.most_gpus == 0),
            (REFUSED, ~ask.allowed),
        ):
            first_met = if_(met, obstacle, first_met)
        return first_met

    @rule("Obstacle", u.INDEX)
    def obstacle(self) -> Formula:
        """1: none. 2: no price. 3: the request or its kernels. 4: memory. 5: speed. 6: the first word. 7: layout."""
        served = self.splittable | (self.together & ~self.deployment.must_split)
        return if_(served, if_(known(self.deployment.setup.price_usd), NO_OBSTACLE, NO_PRICE), self.first_obstacle)

    @rule("If the request is refused", u.TEXT)
    def request_reason(self) -> Formula:
        """Why the model or GPU does not take such a request."""
        ask, longest = self.deployment, self.model.max_context
        too_long = join(
            "Context of ", fixed(ask.longest_tokens), " tokens is past the model's limit of ", fixed(longest),
            ". Shorten it or change model.",
        )  # fmt: skip
        return if_(ask.longest_tokens > longest, too_long, self.other_request_reason)

    @rule("If it is refused for another cause", u.TEXT)
    def other_request_reason(self) -> Formula:
        """The answer fills the context, or a kernel is missing."""
        ask = self.deployment
        no_prompt = join(
            "An answer of ", fixed(ask.output_tokens), " tokens leaves no room for a prompt in ", fixed(ask.context),
            ". Shorten the answer.",
        )  # fmt: skip
        return if_(ask.setup.supported, no_prompt, ask.setup.kernel_reason)

    @rule("If the layout is at fault", u.TEXT)
    def layout_reason(self) -> Formula:
        """A pinned layout does not suit the model, or none that would serve it can be split."""
        unsuited = join("Layout: ", self.deployment.request.layout, " does not suit this model or its draft. Try auto.")
        return if_(
            self.most_gpus == 0, unsuited, "Layout: none that can be split meets the targets. Try serving: auto."
        )

    @rule("If memory is short", u.TEXT)
    def memory_reason(self) -> Formula:
        """The need, against the pinned layout or the largest that pools its memory."""
        ask, layout = self.deployment, self.deployment.request.layout
        need_gib = ask.setup.weights_gib + ask.request_gib * ask.longest_tokens / ask.context
        pinned = join(layout, " cannot hold that. Try layout: auto.")
        needs = join("Memory: needs ", fixed(need_gib), " GiB in all, plus overhead; ")
        return join(needs, if_(layout == AUTO, self.largest_words, pinned))

    @rule("GPUs that pool their memory, at most", u.GPUS)
    def pooled_gpus(self) -> Formula:
        """With experts spread they do not: each holds all the dense weights, and whole requests."""
        return greatest(
            Replica.valid_gpus, Replica.setup.position == self.deployment.setup.position, Replica.pools == 1
        )

    @rule("The largest layout", u.TEXT)
    def largest_words(self) -> Formula:
        """The memory that the server may use on those GPUs, with a hint."""
        ask = self.deployment
        usable_gib = self.pooled_gpus * ask.setup.gpu.memory_gib * ask.request.memory_utilization
        return join(
            "the largest layout (", self.pooled_gpus, " GPUs) has ", fixed(usable_gib),
            ". Try smaller weights, less context", when(ask.setup.draft_tokens > 0, ", no draft"), " or a larger GPU.",
        )  # fmt: skip

    @rule("If it is too slow", u.TEXT)
    def speed_reason(self) -> Formula:
        """The target, against the best that one user alone would get."""
        return join(
            "Speed: needs ", fixed(self.deployment.request.tokens_per_second, 1),
            " tokens/s for each user; the best layout gives ",
            fixed(u.MS_PER_SECOND / self.best_ms, 1), ". Lower the target, or try smaller weights or a faster GPU.",
        )  # fmt: skip

    @rule("If the first word is late", u.TEXT)
    def wait_reason(self) -> Formula:
        """The limit, against the best that one user alone would get."""
        return join(
            "First word: needed within ", fixed(self.deployment.ttft_limit_ms / u.MS_PER_SECOND, 2),
            " s; the fastest layout takes ", fixed(self.best_first_ms / u.MS_PER_SECOND, 2),
            when(self.deployment.request.longer > 0, " for a long, uncached prompt"),
            ". Allow longer, shorten the prompt or try a faster GPU.",
        )  # fmt: skip

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """Why it cannot be served or has no cost, with a hint. Empty if all is well."""
        request = self.deployment.request
        no_price = join("No ", request.term, " price for ", request.gpu, ". Enter one under prices.")
        reasons = self.request_reason, self.memory_reason, self.speed_reason, self.wait_reason, self.layout_reason
        return choose(self.obstacle, "", no_price, *reasons)

    @rule("Quality risk", u.FLAG)
    def quality_risk(self) -> Formula:
        """Whether the context is past the length that the model had before it was stretched."""
        return self.deployment.longest_tokens > self.model.trained_context

    @rule("Note", u.TEXT)
    def note(self) -> Formula:
        """Why it cannot be served, or a warning about the quality of answers."""
        trained = fixed(self.model.trained_context)
        risk = join("Quality risk: the model was stretched from a trained length of ", trained, " tokens.")
        return if_(self.obstacle > NO_OBSTACLE, self.reason, if_(self.quality_risk, risk, ""))
