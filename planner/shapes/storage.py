"""How weights are stored: bits, scales, and which modules a checkpoint's patterns name."""

import re
from collections.abc import Iterable
from fnmatch import translate
from typing import Annotated, Literal

from pydantic import BeforeValidator

from planner.errors import InputError
from planner.shapes.checked import Record

BITS_PER_BYTE = 8
HALF_BYTES = 2  # bf16 and fp16
FLOAT_BYTES = 4
FP8_BLOCK = 128  # the side of the square blocks of DeepSeek-V3's fp8 format, which others adopted

Format = Literal["bf16", "fp8", "int8", "int4", "nvfp4", "mxfp4"]


class Encoding(Record):
    """One way to store a matrix."""

    format: Format
    bits: int
    scale_bytes: float = 0
    group: int = 0  # weights along a row that share a scale; 0 is the whole row
    group_rows: int = 1

    def bytes_per_weight(self, row_length: int) -> float:
        return self.bits / BITS_PER_BYTE + self.scale_bytes / ((self.group or row_length) * self.group_rows)


def integers(bits: int, group: int, scale_bytes: float) -> Encoding:
    """Integer weights of any width, under the name of the nearest format."""
    name: Format = "int4" if bits <= 6 else "int8" if bits <= 12 else "bf16"
    return Encoding(format=name, bits=bits, group=max(group, 0), scale_bytes=scale_bytes)


BF16 = Encoding(format="bf16", bits=16)
ENCODINGS = {
    "bf16": BF16,
    "fp8": Encoding(format="fp8", bits=8),
    "fp8-block": Encoding(format="fp8", bits=8, scale_bytes=FLOAT_BYTES, group=FP8_BLOCK, group_rows=FP8_BLOCK),
    "fp8-block-ue8m0": Encoding(format="fp8", bits=8, scale_bytes=1, group=FP8_BLOCK, group_rows=FP8_BLOCK),
    "int4-group-32": integers(4, 32, HALF_BYTES),
    "mxfp4": Encoding(format="mxfp4", bits=4, scale_bytes=1, group=32),  # OCP Microscaling Formats 1.0
    "nvfp4": Encoding(format="nvfp4", bits=4, scale_bytes=1, group=16),  # NVIDIA Model Optimizer
}
NamedEncoding = Annotated[Encoding, BeforeValidator(lambda name: ENCODINGS.get(name) if type(name) is str else name)]

# Checkpoints spell the same module in several ways. Patterns are rewritten to the names that Matrix uses.
SPELLINGS = [
    (r"^(re:\^?)?((language_model|model|backbone|transformer)\\?\.)+", r"\1model."),
    (r"\b(feed_forward|block_sparse_moe|ffn)\b", "mlp"),
    (r"\b(attn|attention|self_attention)\b", "self_attn"),
    (r"\b(shared_expert|shared_mlp)\b", "shared_experts"),
    (r"\bmamba\b", "linear_attn"),
    (r"\b(in_proj_(qkvz|qkv))\b", "in_proj"),
    (r"\bw1\b", "gate_proj"),
    (r"\b(w3|fc1)\b", "up_proj"),
    (r"\b(w2|fc2)\b", "down_proj"),
]
# A regular expression past these limits can take minutes to match.
MOST_REPEATS = 4
MOST_BRANCHES = 8


class Modules:
    """The modules that a list of full names, fragments, globs and `re:` patterns picks out."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._fragments: set[str] = set()
        self._expressions: list[re.Pattern[str]] = []
        for pattern in patterns:
            for old, new in SPELLINGS:
                pattern = re.sub(old, new, pattern)
            if pattern.startswith("re:"):
                self._expressions.append(_compiled(pattern.removeprefix("re:")))
            elif "*" in pattern:
                self._expressions.append(re.compile(translate(f"{pattern}.*" if pattern[-1] != "*" else pattern)))
            else:
                self._fragments.add(pattern.strip("."))

    def include(self, layer: int, module: str) -> bool:
        """Whether the matrix `module` of that layer is among them."""
        as_mixer = "mixer." + module.partition(".")[2]  # Nemotron-H calls every block a mixer
        return any(self._name(f"model.layers.{layer}.{name}") for name in (module, as_mixer))

    def _name(self, name: str) -> bool:
        parts = name.split(".")
        runs = (".".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end))
        if not self._fragments.isdisjoint(runs):
            return True
        return any(expression.match(name) or expression.match(f"{name}.") for expression in self._expressions)


def _compiled(expression: str) -> re.Pattern[str]:
    repeats, branches = (sum(map(expression.count, marks)) for marks in ("*+{", "(?"))
    if repeats > MOST_REPEATS or branches > MOST_BRANCHES or re.search(r"\)[*+{]", expression):
        raise InputError(f"The quantization pattern {expression[:80]!r} is too intricate to match safely.")
    try:
        return re.compile(expression)
    except (re.error, OverflowError) as error:
        raise InputError(f"The quantization pattern {expression[:80]!r} is not valid: {error}.") from error
