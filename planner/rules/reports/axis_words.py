"""The values of a grid's axes, in a sentence."""

from collections.abc import Callable

from planner.formula import Formula, fixed, if_, join, known, round_down
from planner.rules.inputs.hardware import AUTO
from planner.rules.inputs.prices import term_words
from planner.rules.words import percent


def _figure(number: Formula) -> Formula:
    return if_(number == round_down(number), fixed(number), fixed(number, 2))


def _if_given(number: Formula, before: str, after: str, instead: str) -> Formula:
    return if_(known(number), join(before, _figure(number), after), instead)


PHRASES: dict[str, Callable[[Formula], Formula]] = {  # for each axis but the four that every grid has
    "tokens_per_second": lambda speed: join("at ", _figure(speed), " tokens a second each"),
    "ttft_seconds": lambda wait: _if_given(wait, "the first word within ", " s", "any wait for the first word"),
    "output_tokens": lambda tokens: _if_given(tokens, "answers of ", " tokens", "answers of the usual length"),
    "prefix_hit_rate": lambda share: join(percent(share), " of each prompt cached"),
    "weights": lambda weights: join("weights as ", weights),
    "kv_cache": lambda cache: join("the cache as ", cache),
    "engine": lambda engine: join("served by ", engine),
    "serving": lambda mode: if_(mode == AUTO, "split where that saves", join("served ", mode)),
    "layout": lambda layout: if_(layout == AUTO, "on the best layout", join("as ", layout)),
    "draft_tokens": lambda tokens: if_(tokens > 0, join("guessing ", fixed(tokens), " ahead"), "no guessing ahead"),
    "accepted_tokens": lambda tokens: _if_given(tokens, "gaining ", " tokens a step", "the usual gain from guesses"),
    "term": term_words,
    "headroom": lambda share: join(percent(share), " headroom"),
    "spare_replicas": lambda spares: join(fixed(spares), if_(spares == 1, " spare replica", " spare replicas")),
}
