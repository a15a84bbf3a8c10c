"""Edits that change how a model is served, and the chart of cost against speed."""

import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import ENGINES, built, cells_named, edited, named_values, recalculated

import planner

SCENARIO = """
grid: {models: deepseek-r1, gpus: [GB200, H200, L4], context: 6k, users: [30, 9000], tokens_per_second: 40,
       serving: together}
plan: {start: 2027-Q1, quarters: 2}
orders: []
services:
  chat: {model: deepseek-r1, gpus: GB200, requests_per_second: 400, growth: 50%, ttft_seconds: 9, serving: together}
"""
EDITS = {
    "auto": {"serving": "auto"},
    "split and pinned": {"serving": "split", "layout": "EP 16"},
    "guessing": {"serving": "auto", "draft_tokens": 2, "accepted_tokens": 2.1},
}
SHOWN = {
    "grid": {"fewest_gpus": "gpus", "prefill_gpus": "prefill_gpus", "slow_gpus": "gpus_high", "ttft_ms": "ttft_ms"},
    "need": {"gpus": "gpus", "decode_gpus": "decode_gpus", "together_gpus": "together_gpus", "gpus_low": "gpus_low"},
}


def numbers(cells):
    return [np.nan if value in ("", None) else value for value in cells]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return built(tmp_path_factory.mktemp("ways"), SCENARIO)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("edit", EDITS)
def test_the_workbook_follows_a_change_of_mode(book, edit, engine):
    changed = edited(
        book, {f"{owner}_{key}": value for key, value in EDITS[edit].items() for owner in ("axis", "service")}
    )
    names = [f"{prefix}_{name}" for prefix in SHOWN for name in SHOWN[prefix]]
    found = named_values(changed, recalculated(changed, engine), "master_check", "need_serving", *names)
    rebuilt = planner.evaluate(planner.load(changed))
    assert found["master_check"][0].startswith("✓")
    assert found["need_serving"] == rebuilt.sizing.serving.tolist() == ["split", "split"]
    for prefix, table in (("grid", rebuilt.grid), ("need", rebuilt.sizing)):
        for name, column in SHOWN[prefix].items():
            assert numbers(found[f"{prefix}_{name}"]) == pytest.approx(table[column].tolist(), nan_ok=True), name


def stored(book, name):
    return [cell.value for cell in cells_named(openpyxl.load_workbook(book, data_only=True), name)]


def test_the_chart_has_a_line_for_each_gpu(book):
    with zipfile.ZipFile(book) as package:
        (chart,) = [
            text
            for part in package.namelist()
            if "charts/" in part and "scatterChart" in (text := package.read(part).decode())
        ]
    assert re.findall(r"</strRef>", chart) == ["</strRef>"] * 3
    assert re.findall(r"<v>([A-Z][^<]*)</v>", chart) == ["GB200", "H200-SXM", "L4 (cannot serve)"]
    assert max(np.reshape(stored(book, "point_drawn_speed"), (3, -1))[2]) < 0


def test_a_point_on_the_chart_is_what_a_very_large_grid_row_costs(book):
    speeds, costs = (numbers(np.reshape(stored(book, f"point_{name}"), (3, -1))[0]) for name in ("speed", "cost_usd"))
    asked = {"model": "deepseek-r1", "gpu": "GB200", "context": "6k", "users": 10**8, "serving": "together"}
    rows = planner.size(pd.DataFrame(asked | {"tokens_per_second": speeds}))
    assert costs == sorted(costs)
    assert costs == pytest.approx(rows.cost_per_m_output_tokens.tolist(), rel=0.02)


def test_the_chart_follows_a_price(book):
    place = stored(book, "price_name").index("GB200")
    changed = edited(book, {("price_on_demand", place): 2 * stored(book, "price_on_demand_usd")[place]})
    found = named_values(changed, recalculated(changed, "formualizer"), "point_drawn_usd")["point_drawn_usd"]
    assert found[0] == pytest.approx(2 * stored(book, "point_drawn_usd")[0])
