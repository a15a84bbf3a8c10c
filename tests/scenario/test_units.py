import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner import InputError
from planner.formula import Kind
from planner.scenario.overrides import parse_assignment, parse_path
from planner.scenario.units import parse_number, quarter_index, quarter_name

fuzzed = settings(derandomize=True, max_examples=400, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "kind", "number"),
    [
        ("8k", Kind.TOKENS, 8192), ("8K", Kind.TOKENS, 8192), ("1M", Kind.TOKENS, 1_048_576), ("8k", Kind.COUNT, 8000),
        ("1.5M", Kind.MONEY, 1_500_000), ("$2.50", Kind.MONEY, 2.5), ("2.50 USD", Kind.MONEY, 2.5),
        ("1e6", Kind.COUNT, 1_000_000), ("1,200", Kind.COUNT, 1200), ("1_200", Kind.NUMBER, 1200),
        ("20%", Kind.SHARE, 0.2), ("20 %", Kind.SHARE, 0.2), ("0.2", Kind.SHARE, 0.2), ("−15%", Kind.SHARE, -0.15),
        ("010", Kind.COUNT, 10),
    ],
)  # fmt: skip
def test_numbers_as_people_write_them(text, kind, number):
    assert parse_number(text, kind) == number


@pytest.mark.parametrize(
    ("text", "kind", "hint"),
    [
        ("90", Kind.SHARE, "Write 90%"), ("2,50", Kind.MONEY, "with a point"), ("2.5", Kind.COUNT, "whole"),
        ("5%", Kind.COUNT, "cannot end in"), ("$5", Kind.COUNT, "not a price"), (".nan", Kind.NUMBER, "not a number"),
        ("1e999", Kind.NUMBER, "too large"), ("0,125", Kind.MONEY, "with a point"),
    ],
)  # fmt: skip
def test_ambiguous_numbers_are_refused_with_a_hint(text, kind, hint):
    with pytest.raises(InputError, match=hint):
        parse_number(text, kind)


@pytest.mark.parametrize("text", ["2027-Q1", "Q1 2027", "2027q1", "q1-2027", "2027 Q1", "Q1/2027"])
def test_quarters(text):
    assert quarter_name(quarter_index(text)) == "2027-Q1"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("models.llama-3.1-8b.kv_share_factor", ("models", "llama-3.1-8b", "kv_share_factor")),
        ("models.deepseek-v3.2.kv_heads", ("models", "deepseek-v3.2", "kv_heads")),
        ("orders[0].count", ("orders", 0, "count")),
        ("Assumptions.Spare-Replicas", ("assumptions", "spare_replicas")),
        ("services.*.measured.gpus", ("services", "*", "measured", "gpus")),
        ("apis.OpenAI/gpt-5.4.input", ("apis", "OpenAI/gpt-5.4", "input")),
    ],
)
def test_paths(text, steps):
    assert parse_path(text) == steps


@fuzzed
@given(st.text("0123456789.,_-+eEkKmM%$ qQ", max_size=12) | st.text(max_size=8), st.sampled_from(Kind))
def test_any_text_gives_a_finite_number_or_a_message(text, kind):
    for parse in (lambda: parse_number(text, kind), lambda: quarter_index(text)):
        try:
            assert math.isfinite(parse())
        except InputError as error:
            assert str(error)


@fuzzed
@given(
    st.lists(
        st.sampled_from(
            ["grid", "users", "orders", "services", "*", "0", "²", "", "[", "]", "=", "{", "'", "count", "a"]
        )
    ),
    st.sampled_from([".", ""]),
)
def test_any_override_gives_a_path_or_a_message(parts, between):
    try:
        assert parse_path(parse_assignment(between.join(parts))[0])
    except InputError as error:
        assert str(error)
