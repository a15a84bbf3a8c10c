"""Whether a run decoded speculatively, and how far it guessed ahead."""

from collections.abc import Collection
from typing import Any

from planner.errors import InputError

DRAFT_COLUMNS = ("draft_tokens", "accepted_tokens")


def settle_drafts(run: dict[str, Any], stated: Collection[str]) -> None:
    """Fill in `speculative` and, where it is known, `draft_tokens`."""
    accepted, checked = run["accepted_tokens"] or 1, run["checked_tokens"]
    if accepted < 1:
        raise InputError(
            f"accepted_tokens is {accepted:g}, which looks like a rate. Give the tokens gained in a step, the sure one "
            "included: 1 + the rate × draft_tokens."
        )
    if checked and (run["speculative"] or "speculative" not in stated):  # SGLang ignores it without an algorithm
        if run["draft_tokens"] not in (None, checked - 1):
            raise InputError(
                f"draft_tokens is {run['draft_tokens']:g}, but the server checked {checked:,} tokens in a step, which "
                f"is {checked - 1:,} guesses and the sure one. Leave draft_tokens out."
            )
        run["draft_tokens"] = checked - 1
    signs = {"speculative": run["speculative"], "draft_tokens": run["draft_tokens"], "accepted_tokens": accepted > 1}
    claimed = [name for name, sign in signs.items() if sign]
    denied = [name for name in ("speculative", "draft_tokens") if name in stated and not signs[name]]
    if claimed and denied:
        raise InputError(
            f"{claimed[0]} says that decoding was speculative, but {denied[0]} says that it was not. Correct one of "
            "them, or leave it empty."
        )
    run["speculative"] = bool(claimed)
