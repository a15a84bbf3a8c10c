"""Whether a request can be served on any layout and, if not, why."""

from planner.formula import Cell, Formula, Table, choose, fixed, greatest, if_, join, known, link, max_, rule, smallest
from planner.rules import units as u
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

    def _smallest(self, column: Cell) -> Formula:
        return smallest(self.beside(Prefill).on_each_layout(column))

    @rule("Best time for a token", u.MS)
    def best_ms(self) -> Formula:
        """For a single user, on the fastest layout that fits."""
        return self._smallest(Candidate.lone_ms)

    @rule("Best wait for the first token", u.MS)
    def best_first_ms(self) -> Formula:
        """For a single user, on the layouts that meet the speed target."""
        split = self._smallest(Candidate.handed_ms) * slowness_at(self.deployment.split_slow)
        return if_(self.deployment.must_split, split, self._smallest(Candidate.wait_ms))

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

    @rule("Obstacle, if it is served", u.INDEX)
    def if_served(self) -> Formula:
        """1: none. 2: no price."""
        return if_(known(self.deployment.setup.price_usd), NO_OBSTACLE, NO_PRICE)

    @rule("Obstacle", u.INDEX)
    def obstacle(self) -> Formula:
        """1: none. 2: no price. 3: the request or its kernels. 4: memory. 5: speed. 6: the first word. 7: layout."""
        ask = self.deployment
        first_met: Formula = self.if_served
        for obstacle, met in (
            (NO_LAYOUT, ask.must_split),
            (LATE, (self.best_first_ms > ask.ttft_limit_ms) & (self.best_first_ms < NEVER_MS)),
            (SLOW, self.best_ms > ask.tpot_limit_ms),
            (NO_ROOM, self.best_ms >= NEVER_MS),
            (NO_LAYOUT, self.most_gpus == 0),
            (REFUSED, ~ask.allowed),
        ):
            first_met = if_(met, obstacle, first_met)
        return if_(self.splittable, self.if_served, first_met)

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
        return if_(self.most_gpus == 0, unsuited, "Layout: none that meets the targets can be split. Try together.")

    @rule("If memory is short", u.TEXT)
    def memory_reason(self) -> Formula:
        """The need, against the largest replica."""
        ask, setup = self.deployment, self.deployment.setup
        need_gib = setup.weights_gib + ask.request_gib * ask.longest_tokens / ask.context
        return join(
            "Memory: needs ", fixed(need_gib), " GiB in all, plus overhead; the largest layout (", self.most_gpus,
            " GPUs) has ", fixed(self.usable_gib), ". Try smaller weights, less context or a larger GPU.",
        )  # fmt: skip

    @rule("Memory in the largest replica", u.GIB)
    def usable_gib(self) -> Formula:
        """The share that the server may use."""
        return self.most_gpus * self.deployment.setup.gpu.memory_gib * self.deployment.request.memory_utilization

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
            " s; the best layout takes ", fixed(self.best_first_ms / u.MS_PER_SECOND, 2),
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
