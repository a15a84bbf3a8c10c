"""The formulas as built: short, and equal to Python's values when a spreadsheet engine works them out."""

import re
import zipfile

import inputs
import pytest
from support import ENGINES, SCENARIOS, built, disagreements, recalculated

import planner
from planner.workbook.write import lay_out

LONGEST_FORMULA = 400
AWKWARD_GRID = """
models:
  shared: {base: llama-3-8b, kv_share_factor: 2, k_equals_v: true}
gpus:
  mine: {memory_gib: 48, bandwidth_gb_s: 900, bf16_tflops: 300}
grid:
  models: [bert-base, shared, gpt-oss-20b, deepseek-v3.2, qwen3.5-27b, gemma-3n-e4b]
  gpus: [T4, mine, GB200]
  context: [400, 64k]
  users: [1, 700]
  ttft_seconds: 3
"""


def test_formulas_stay_short_in_the_largest_workbook():
    two_of_each = {
        "models": ["llama-3-8b", "gpt-2"], "gpus": ["L4", "T4"], "context": [100, 200], "users": [1, 2],
        "weights": ["fp8", "bf16"], "ttft_seconds": [1, 2], "output_tokens": [5, 6], "headroom": ["0%", "5%"],
        "spare_replicas": [0, 1],
    }  # fmt: skip
    book = lay_out(planner.evaluate(planner.load(SCENARIOS / "quarterly-plan.yaml", {"grid": two_of_each})))
    names = {(place.sheet.name, place.area): f"{table.__name__}.{name}" for (table, name), place in book.places.items()}
    too_long = {}
    for sheet in book.sheets:
        for run in filter(lambda run: run.formula, sheet.runs):
            text = "=" + run.formula()
            at_the_bottom = re.sub(r"\b([A-Z]{1,2})\d+\b", r"\g<1>99999", text) if run.area.rows > 1 else text
            if len(at_the_bottom) > LONGEST_FORMULA:
                too_long[names.get((sheet.name, run.area), f"{sheet.name}!{run.area.first}")] = len(at_the_bottom)
    assert too_long == {}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("scenario", [AWKWARD_GRID, SCENARIOS / "quarterly-plan.yaml"], ids=["grid", "plan"])
def test_recalculation_gives_the_stored_values(tmp_path, scenario, engine):
    book = built(tmp_path, scenario)
    assert disagreements(recalculated(book, engine), book)[:10] == []


def test_the_workbook_of_2000_grid_rows_stays_under_half_a_million_cells(tmp_path):
    book = built(tmp_path, inputs.grid(4, 5))
    with zipfile.ZipFile(book) as package:
        sheets = [package.read(part) for part in package.namelist() if "worksheets/sheet" in part]
    assert 400_000 < sum(sheet.count(b"<c ") + sheet.count(b"<c>") for sheet in sheets) < 500_000
