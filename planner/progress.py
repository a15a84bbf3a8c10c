"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # work done, and work in all


def unreported(done: int, total: int) -> None:
    """The Progress of work that nobody watches."""
