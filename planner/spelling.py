"""The spellings of a column's name."""

import re


def plain(name: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def option_of(name: str) -> str:
    """The command line's option for a column or a key."""
    return "--" + name.replace("_", "-")
