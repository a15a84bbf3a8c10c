"""What follows from serving a request together or split, for a sized row and a benchmark run alike."""

from typing import TYPE_CHECKING

from planner.formula import Formula, Table, if_, link, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Confidence
from planner.rules.serving.candidates import Candidate
from planner.rules.serving.pace import Pace


class Served(Table):
    if TYPE_CHECKING:  # declared on the finished table

        @property
        def candidate(self) -> Candidate: ...
        @property
        def splits(self) -> Formula: ...

    @property
    def pace(self) -> Pace:
        return self.candidate.pace(if_(self.splits, self.candidate.writing_ms, self.candidate.request_ms))

    @link(Confidence, "Evidence's row")
    def confidence(self) -> Formula:
        """How close the model, the GPU and this way of serving are to measured ones."""
        split = self.candidate.replica.split_confidence
        return if_(self.splits, split.position, self.candidate.replica.confidence.position)

    @rule("Slow end of the range", u.RATIO)
    def slow(self) -> Formula:
        """One real run in ten takes longer than this times the estimate."""
        return if_(self.splits, self.confidence.split_slow, self.candidate.replica.slow)

    @rule("Fast end of the range", u.RATIO)
    def fast(self) -> Formula:
        """One in ten takes less than this times the estimate."""
        return if_(self.splits, self.confidence.split_fast, self.candidate.replica.fast)
