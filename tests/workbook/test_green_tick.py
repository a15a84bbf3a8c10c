"""A green tick means that the total is right, after any ordinary edit to a freshly opened file in LibreOffice."""

import random
import warnings

import openpyxl
import pytest
from openpyxl.utils import get_column_letter as letter
from openpyxl.utils import range_boundaries
from support import SCENARIOS, built, cells_named, in_libreoffice, needs_libreoffice

import planner

pytestmark = needs_libreoffice

PLAN = SCENARIOS / "quarterly-plan.yaml"
PASSED = "✓ All checks pass"
VERDICT = [["read", "master_check"], ["read", "total_cash"]]
INPUT_SHEETS = ("Inputs", "Services", "Demand", "Orders", "Holdings", "Prices")
PASTED = ["TBD", " ", "2027-Q3", "H200-SXM", "owned", "12", 0, 1, 3, 0.3, -5, 40, 2.5, 46_400, 1e7, "=1+1"]
EDITS_IN_A_TEST = 20


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return built(tmp_path_factory.mktemp("plan"), PLAN)


@pytest.fixture(scope="module")
def workbook(book):
    return openpyxl.load_workbook(book)


def planners_total(path):
    with warnings.catch_warnings(action="ignore", category=planner.InputWarning):
        return planner.evaluate(planner.load(path)).costs.cash.sum(skipna=False)


def random_edit(pick, workbook):
    """Mostly where people work, but on any sheet, hidden ones too."""
    anywhere = [name for name in workbook.sheetnames if name not in ("Input checks", "As built", "Scenario")]
    sheet = workbook[pick.choice(INPUT_SHEETS if pick.random() < 0.7 else anywhere)]
    hidden = {
        column for span in sheet.column_dimensions.values() if span.hidden for column in range(span.min, span.max + 1)
    }
    cells = [cell for (row, column), cell in sorted(sheet._cells.items()) if row > 4 and column not in hidden]
    inputs = [cell for cell in cells if cell.style == "Input"]

    def somewhere(rows=1, columns=1):
        cell = pick.choice(inputs if inputs and pick.random() < 0.6 else cells)
        return f"{sheet.title}!{cell.coordinate}:{letter(cell.column + columns - 1)}{cell.row + rows - 1}"

    block = somewhere(pick.choice([1, 1, 1, 3]), pick.choice([1, 1, 4]))
    edits = [
        [["clear", block]],
        [["type", somewhere(), pick.choice(PASTED)]],
        [["type", somewhere(), pick.choice(PASTED)]],
        [["paste_values", block], ["type", "demand_change", 0.25]] if sheet.sheet_state == "visible" else [],
        [["resize", somewhere(), pick.choice(["Rows", "Columns"]), pick.random() < 0.5]],
    ]
    if not sheet.merged_cells.ranges:
        edits += [
            [["paste", block, somewhere()]],
            [["paste", block, somewhere(), True]],
            [["paste", block, somewhere(), True], ["type", block, pick.choice(PASTED)]],
            [["sort", somewhere(8, 4), 0, pick.random() < 0.5]],
        ]
    if sheet.auto_filter.ref:
        _, top, right, bottom = range_boundaries(sheet.auto_filter.ref)
        edits.append([["sort", f"{sheet.title}!A{top + 1}:{letter(right)}{bottom}", pick.randint(1, 4), False]])
    return [["unlock", sheet.title], *pick.choice([edit for edit in edits if edit])]


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_fail_the_check_or_give_the_planners_total(book, workbook, tmp_path, seed):
    pick = random.Random(seed)
    edits = [random_edit(pick, workbook) for _ in range(EDITS_IN_A_TEST)]
    saved = [tmp_path / f"{number}.xlsx" for number in range(len(edits))]
    sittings = [[*edit, ["save", str(path), True], *VERDICT] for edit, path in zip(edits, saved, strict=True)]
    ticks = 0
    for edit, path, (*_, [verdict], [total]) in zip(edits, saved, in_libreoffice(book, *sittings), strict=True):
        if verdict == PASSED:
            ticks += 1
            assert total == pytest.approx(planners_total(path), abs=0.01), edit
        else:
            assert str(verdict).startswith("✗ Check failed: "), edit
    assert 0 < ticks < len(edits)


def place(workbook, name, index=0):
    cell = cells_named(workbook, name)[index]
    return f"{cell.parent.title}!{cell.coordinate}"


def test_faults_are_named_by_their_place(book, workbook):
    def at(name, index=0):
        return place(workbook, name, index)

    last_quarter = cells_named(workbook, "stated_demand")[7]
    ninth_quarter = f"Demand!{letter(last_quarter.column + 1)}{last_quarter.row}"
    cases = [
        ([["clear", "headroom"]], f"{at('headroom')} (Headroom) must be a number"),
        ([["type", "price_reserved_3y:12", "TBD"]], f"{at('price_reserved_3y', 12)} (Your price: 3 years) must be"),
        ([["type", "order_ordered:3", 46_400]], f"{at('order_ordered', 3)} (Ordered) must be a quarter"),
        (
            [["paste", at("demand_change"), "Inputs!G10", True], ["type", at("demand_change"), 0.3]],
            f"{at('demand_change')} (Change to all demand) has been cut and pasted",
        ),
        ([["unlock", "Prices"], ["type", "price_reserved_3y_usd:12", 1.5]], at("price_reserved_3y_usd", 12)),
        ([["unlock", "Orders"], ["type", "order_in_service:3", "2028-Q1"]], at("order_in_service", 3)),
        ([["unlock", "Orders"], ["paste_values", "Orders!A6:N17"], ["type", "price_change", -0.15]], "Orders!L6"),
        ([["unlock", "Orders"], ["resize", "Orders!A6", "Rows", True]], "Orders has had rows or columns inserted"),
        ([["unlock", "Costs"], ["resize", "Costs!A9", "Rows", True]], "Costs has had rows or columns inserted"),
        ([["unlock", "Costs"], ["type", "cost_cash:2", "n/a"]], at("cost_cash", 2)),
        ([["unlock", "Summary"], ["type", "Summary!A7", 5e6]], "Summary!A7"),
        ([["unlock", "Totals"], ["type", "plan_start", "2027-Q2"]], at("plan_start")),
        ([["unlock", "Candidates"], ["type", "candidate_capacity:3", 500]], "Candidates (Load that a replica carries)"),
        ([["unlock", "List prices"], ["type", "quote_on_demand:3", 0.5]], at("quote_on_demand", 3)),
        ([["unlock", "Services"], ["type", "service_active_users:1", 900]], at("service_active_users", 1)),
        ([["type", ninth_quarter, 900]], ninth_quarter),
        ([["type", "Orders!C40", 8]], "Orders!C40 lies under the table"),
        ([["type", "period_owned_power_limit_kw:7", 19]], "2028-Q4: owned servers draw 1.4 kW more"),  # 16 × 10.2 / 8
        ([["type", "currency", "EUR"]], "Inputs: the exchange rate does not suit EUR"),
    ]
    answers = in_libreoffice(book, *([*steps, VERDICT[0]] for steps, _ in cases))
    named = [f"✗ Check failed: {start}" for _, start in cases]
    assert [answer[-1][0][: len(start)] for answer, start in zip(answers, named, strict=True)] == named


def test_harmless_edits_keep_the_tick_and_the_total(book, workbook):
    def whole(sheet):
        return f"{sheet}!{workbook[sheet].auto_filter.ref.replace('A5', 'A6')}"

    edits = [
        [["paste", "Orders!B9:E9", "Orders!B18", True]],
        *(
            [["unlock", name], ["sort", whole(name), 2, False]]
            for name in ("Orders", "Prices", "Models", "List prices")
        ),
        [["clear", "calculator_context"], ["clear", "calculator_model"]],
        [["type", "Inputs!F11", "agreed with Finance"], ["comment", "headroom", "Too low?"]],
    ]
    expected = [[PASSED], [pytest.approx(planners_total(book))]]
    for edit, answer in zip(edits, in_libreoffice(book, *([*edit, *VERDICT] for edit in edits)), strict=True):
        assert answer[-2:] == expected, edit


def test_every_kind_of_input_reaches_the_summary_without_a_full_recalculation(book):
    edits = {
        "service_api:0": "OpenAI/gpt-5.4-mini", "service_gpu:2": "H200-SXM", "service_launch:3": "2027-Q1",
        "service_tokens_per_second:0": 9000, "estimate": "cautious", "provider": "aws", "order_count:0": 0,
        "holding_term:1": "reserved_3y", "stated_demand:9": 300, "period_budget:2": 1, "fiscal_year_start": 3,
    }  # fmt: skip
    shown = [["read", f"sheet_{name}"] for name in ("summary", "sizing", "costs", "chargeback")]
    sittings = ([["type", cell, value], *shown, ["recalculate"], *shown] for cell, value in edits.items())
    for cell, answer in zip(edits, in_libreoffice(book, *sittings), strict=True):
        assert answer[1 : len(shown) + 1] == [pytest.approx(values) for values in answer[-len(shown) :]], cell
        assert not any("overbudget" in str(value) or "underbudget" in str(value) for value in answer[1])


def test_a_grid_may_be_sorted_but_not_typed_over(tmp_path):
    book = built(
        tmp_path, {"grid": {"models": "llama-3-8b", "gpus": ["L4", "L40S"], "context": "2k", "users": [1, 900]}}
    )
    rows = openpyxl.load_workbook(book)["Grid"].auto_filter.ref.replace("A5", "A6")
    shown = [["read", "master_check"], ["read", "sheet_compare"]]
    sorting = [*shown, ["unlock", "Grid"], ["sort", f"Grid!{rows}", 0, False], ["read", "grid_number"], *shown]
    sorted_, typed_over = in_libreoffice(book, sorting, [["type", "grid_cost_per_month:1", 5], shown[0]])
    assert sorted_[-3:] == [[4, 3, 2, 1], [PASSED], sorted_[1]]
    assert typed_over[-1][0].startswith("✗ Check failed: Grid (Cost a month) has been typed over")
