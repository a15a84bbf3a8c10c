"""The one error and the one warning that users are meant to see, and help with misspelt names."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_NAMES_LISTED = 12
LONGEST_NAME_COMPARED = 200


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the fix."""


class InputWarning(UserWarning):
    """Something in a file was not taken as it stands, and its owner should know."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them all if they are few."""
    by_lower = {item.lower(): item for item in known}
    few = len(by_lower) <= MOST_NAMES_LISTED
    near = get_close_matches(name.lower()[:LONGEST_NAME_COMPARED], by_lower, n=1, cutoff=0.55 if few else 0.4)
    if near:
        return f"Did you mean '{by_lower[near[0]]}'?"
    listed = ", ".join(list(by_lower.values())[:MOST_NAMES_LISTED])
    return f"Choose from {listed}{'.' if few else ' and others.'}" if listed else ""
