"""planner.size: a caller's own rows."""

import numpy as np
import pandas as pd
import pytest
from support import SCENARIOS, write_yaml

import planner
from planner.engine import rows

ONE = {"model": "llama-3-8b", "gpu": "H100-SXM", "context": 8192, "users": 4}


def test_rows_in_any_order_and_in_blocks_give_what_the_grid_does(monkeypatch):
    overrides = {"grid.weights": ["stored", "fp8"], "grid.ttft_seconds": [None, 2], "grid.headroom": ["0%", "50%"]}
    grid = planner.evaluate(planner.load(SCENARIOS / "choose-a-gpu.yaml", overrides)).grid.sample(700, random_state=0)
    grid.index = [f"row {number % 600}" for number in range(len(grid))]
    monkeypatch.setattr(rows, "BLOCK_ROWS", 256)
    pd.testing.assert_frame_equal(planner.size(grid), grid)


def test_values_are_written_as_in_a_scenario():
    asked = pd.DataFrame(
        {"Model": "Llama 3 8B", "GPUs": "h100", "context": ["8k", 2048], "users": 4, "kv_cache": [None, "FP8"], "id": 7}
    )
    sized = planner.size(asked)
    assert sized[["model", "gpu", "context", "kv_cache"]].to_numpy().tolist() == [
        ["llama-3-8b", "H100-SXM", 8192, "bf16"],
        ["llama-3-8b", "H100-SXM", 2048, "fp8"],
    ]
    assert sized.kv_gib.tolist() == [4, 0.5]  # 128 KiB a token at 16 bits


def test_a_scenario_lends_its_prices_and_models(tmp_path):
    own = {"models": {"half": {"base": "llama-3-8b", "kv_share_factor": 2}}, "prices": {"h100": {"on_demand": 2}}}
    scenario = planner.load(
        write_yaml(tmp_path, own | {"grid": {"models": "half", "gpus": "L4", "context": 99, "users": 1}})
    )
    sized = planner.size(pd.DataFrame([ONE | {"model": "half"}]), scenario)
    assert sized[["kv_gib", "gpus", "cost_per_month"]].to_numpy().tolist() == [[2, 1, 2 * 730]]


def test_no_rows_give_no_rows():
    frame = pd.DataFrame([ONE | {"weights": "fp8"}])
    pd.testing.assert_frame_equal(planner.size(frame.iloc[:0]), planner.size(frame).iloc[:0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"users": 0}, "row b: users: '0' must be at least 1"),
        ({"users": 1.5}, "row b: users: '1.5' must be a whole number"),
        ({"context": np.nan}, "row b: context: every row needs one"),
        ({"context": np.inf}, "row b: context: 'inf' is not a number"),
        ({"gpu": "H10O"}, "row b: gpu: 'H10O' is not in the catalog"),
        ({"model": ["a", "b"]}, "'model' must hold one value in each row"),
        ({"tokens_per_sec": 50}, "Did you mean 'tokens_per_second'"),
    ],
)
def test_bad_rows_are_named(change, message):
    with pytest.raises(planner.InputError, match=message):
        planner.size(pd.DataFrame([ONE, ONE | change], index=["a", "b"]))


def test_a_missing_column_is_named():
    with pytest.raises(planner.InputError, match="It lacks users"):
        planner.size(pd.DataFrame([ONE]).drop(columns="users"))


def test_a_result_that_is_sized_again_is_not_pinned_to_its_layout():
    first = planner.size(pd.DataFrame([ONE | {"model": "llama-3.3-70b", "users": 1}]))
    again = planner.size(first.assign(tokens_per_second=70))
    assert (first.layout.item(), again.layout.item()) == ("TP 2", "TP 8")
    assert planner.size(first.assign(asked_layout="TP 4")).layout.item() == "TP 4"


def test_a_first_block_in_which_every_row_is_served_does_not_shape_the_rest():
    rows = pd.DataFrame({"model": "llama-3-8b", "gpu": "L4", "context": range(1000, 41_000), "users": 1})
    sized = planner.size(rows)
    pd.testing.assert_frame_equal(sized.iloc[[0, -1]], planner.size(rows.iloc[[0, -1]]))
    assert sized["feasible"].iloc[[0, -1]].tolist() == [True, False]
