"""Shell text. A plain string is always quoted; only `Expanded` text, which holds nothing of the user's, is not."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

CONTINUED = " \\\n  "


@dataclass(frozen=True)
class Expanded:
    """Text in which the shell fills in variables."""

    text: str


Word = str | int | Expanded


def variable(name: str, before: str = "", after: str = "") -> Expanded:
    """One that the user must set: without it, the shell names it and runs nothing."""
    return Expanded(f"{before}${{{name}:?}}{after}")


def setting(name: str, default: int) -> Expanded:
    """One that the user may set."""
    return Expanded(f"${{{name}:-{default}}}")


def as_json(value: Mapping[str, str | int]) -> str:
    return json.dumps(value, separators=(",", ":"))


def quoted(word: Word) -> str:
    if isinstance(word, Expanded):
        return f'"{word.text}"'
    return shlex.quote(str(word))


def comment(text: str) -> str:
    """One line, whatever the text holds."""
    return "# " + "".join(letter if letter.isprintable() else "?" for letter in text)


@dataclass
class Command:
    """A program with one option on each line, below its comments."""

    program: tuple[Word, ...]
    options: list[tuple[Word, ...]] = field(default_factory=list)
    environment: dict[str, Word] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, flag: str, *values: Word) -> None:
        self.options.append((flag, *values))

    def text(self) -> str:
        lines = [f"{name}={quoted(value)}" for name, value in self.environment.items()]
        lines += [" ".join(map(quoted, words)) for words in (self.program, *self.options)]
        return "\n".join([*map(comment, self.notes), CONTINUED.join(lines)])
