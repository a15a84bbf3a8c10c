"""Standard output and error in any encoding, such as the code page that Windows gives to redirected output."""

import codecs
import io
import os
import sys

PLAINLY = "planner-plainly"  # the name of the error handler
PLAIN_SPELLINGS = {
    "─": "-", "│": "|", "├": "+", "└": "`", "–": "-", "—": "-", "−": "-", "·": "-", "×": "x", "±": "+/-", "µ": "u",
    "²": "^2", "¾": "3/4", "…": "...", "→": "->", "≤": "<=", "≥": ">=", "✓": "OK", "✗": "X",
    "▁": "1", "▂": "2", "▃": "3", "▄": "4", "▅": "5", "▆": "6", "▇": "7", "█": "8",
}  # fmt: skip


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """Our own symbols have plain spellings. Anything else is escaped, so that two names never look the same."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    symbols = error.object[error.start : error.end]
    plain = "".join(PLAIN_SPELLINGS.get(symbol, symbol) for symbol in symbols)
    return plain.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(PLAINLY, _plainly)


def accept_any_text() -> None:
    """Make both streams spell out what their encoding lacks, where they would raise an error."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper):
            continue
        stream.reconfigure(errors=PLAINLY)
        # An ASCII locale is nearly always an accident, and there click does well to write UTF-8.
        if codecs.lookup(stream.encoding).name == "ascii" and os.environ.get("PYTHONIOENCODING"):
            setattr(sys, name, _AsciiStream(stream))


class _AsciiStream(io.TextIOBase):
    """It hides the stream's buffer, to which click would write UTF-8 when it is asked for ASCII."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()
