"""A roll leaves the money of the remaining quarters as it was."""

import random

import pandas as pd
import pytest
from click.testing import CliRunner
from support import write_yaml

import planner
from planner.cli.main import main

QUARTERS = [f"{year}-Q{quarter}" for year in range(2021, 2031) for quarter in (1, 2, 3, 4)]
START = QUARTERS.index("2027-Q1")
GPUS = ["H100-SXM", "H200-SXM"]
TERMS = ["reserved_1y", "reserved_3y", "owned"]


def roll(path):
    later = path.with_name(f"{path.stem}-rolled.yaml")
    result = CliRunner().invoke(main, ["roll", str(path), "-o", str(later)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return later, result.stderr


def random_plan(pick):
    quarters = pick.randint(3, 6)

    def some(**options):
        return {key: value for key, value in options.items() if pick.random() < 0.6}

    def quarter(first, last):
        return QUARTERS[START + pick.randint(first, last)]

    def series(low, high):
        figures = [pick.randint(low, high) for _ in range(quarters)]
        return pick.choice([figures, figures[0]])

    def service():
        measure = pick.choice(["requests_per_second", "concurrent_users", "fixed_gpus"])
        row = {"gpus": pick.choice([GPUS, *GPUS]), measure: series(5, 60)}
        if not isinstance(row[measure], list):
            row |= some(growth=f"{pick.randint(-20, 40)}%", launch=quarter(-1, 2), by_quarter=[None, None, 33])
        if measure == "fixed_gpus":
            return row
        migration = {"quarter": quarter(0, 3), **some(model="qwen3-32b", weights="fp8", gpu=GPUS[1])}
        test = {"requests_per_second": 4, "gpus": 1, **some(input_tokens=700)}
        hosted = {"api": "gpt-5.4-mini"} if pick.random() < 0.2 else {}
        return row | {"model": "llama-3.1-8b"} | some(migration=migration, measured=test, regions=2) | hosted

    def commitment():
        row = {"gpu": pick.choice(GPUS), "count": pick.randint(1, 20), "term": pick.choice(TERMS)}
        return row | (some(price=31_000) if row["term"] == "owned" else some(price=2.2, prepaid="40%"))

    def holding():
        row, dates = commitment(), {"since": quarter(-22, 1), "until": quarter(1, 12)}
        keys = pick.choice([["since"], ["since", "until"]] + ([] if row["term"] == "owned" else [["until"]] * 2))
        return row | {key: dates[key] for key in keys}

    limits = some(spend=series(10**8, 10**9), supply={GPUS[0]: series(900, 999)}, power_kw=series(10**4, 10**5))
    orders = [commitment() | {"ordered": quarter(-3, quarters)} for _ in range(4)]
    return {
        "assumptions": some(
            rental_trend=f"{pick.randint(-30, 30)}%", prepaid="25%", price_change="-10%", residual_value="15%",
            life_years=pick.choice([1, 5]), lead_quarters_owned=2, lead_quarters_reserved=1, on_demand_hours="40%",
            demand="high", fiscal_year_start=3,
        ),
        "prices": {gpu: some(on_demand=3.3, reserved_1y=2.6, purchase=33_000) for gpu in GPUS},
        "plan": {"start": QUARTERS[START], "quarters": quarters, "limits": limits} | some(budget=series(10**5, 10**6)),
        "services": {f"service-{number}": service() for number in range(3)},
        "holdings": [holding() for _ in range(4)],
        "orders": pick.choice([orders, orders, "auto"]),
        "actuals": some(gpus=[50, 60, 70], spend=[400_000, None, 500_000]),
    }  # fmt: skip


def remaining(result, quarters):
    """Discounting starts with the plan, and the range is that of its total, so they move."""
    costs = result.costs.drop(columns=["discounted_cash", "cash_low", "cash_high"]).set_index("quarter").loc[quarters]
    charges = result.chargeback.pivot(index="quarter", columns="team", values="expense").loc[quarters]
    return costs.join(charges.drop(columns="Unallocated", errors="ignore"))


@pytest.mark.parametrize("seed", range(25))
def test_two_rolls_leave_the_remaining_quarters_as_they_were(tmp_path, seed):
    path = write_yaml(tmp_path, random_plan(random.Random(seed)))
    first = planner.evaluate(planner.load(path))
    assert first.costs.cash.notna().all()
    for rolls in (1, 2):
        path, _ = roll(path)
        quarters = first.costs.quarter[rolls:]
        later = planner.evaluate(planner.load(path))
        pd.testing.assert_frame_equal(remaining(later, quarters), remaining(first, quarters), rtol=1e-10, atol=0.011)


def test_a_prepayment_is_not_paid_again(tmp_path):
    holding = {"gpu": "h100", "count": 16, "term": "reserved_1y", "until": "2028-Q3", "price": 2, "prepaid": "50%"}
    services = {"tuning": {"gpus": "h100", "fixed_gpus": 16}}
    scenario = {"plan": {"start": "2027-Q1"}, "services": services, "holdings": [holding], "orders": []}
    later, _ = roll(write_yaml(tmp_path, scenario))
    assert planner.evaluate(planner.load(later)).costs.cash[0] == 16 * 2 * 2190 / 2


def test_a_case_that_lists_quarters_is_left_out(tmp_path):
    cases = {
        "list": {"services.job": {"fixed_gpus": [1, 2]}},
        "place": {"plan.budget[1]": 5},
        "kept": {"services.job.fixed_gpus": 9, "plan.terms": ["owned"]},
    }
    services = {"job": {"gpus": "h100", "fixed_gpus": 16}}
    scenario = {"plan": {"start": "2027-Q1", "quarters": 2}, "services": services, "what_if": cases}
    later, warned = roll(write_yaml(tmp_path, scenario))
    assert "have moved: list, place." in warned
    assert list(planner.load(later).document["what_if"]) == ["kept"]


@pytest.mark.parametrize("quarters", [39, 40])
def test_a_growing_fixed_need_gets_one_count_for_each_quarter(tmp_path, quarters):
    services = {"job": {"gpus": "h100", "fixed_gpus": 10, "growth": "5%", "by_quarter": [None, None, 7]}}
    scenario = {"plan": {"start": "2027-Q1", "quarters": quarters}, "services": services, "orders": []}
    later, _ = roll(write_yaml(tmp_path, scenario))
    counts = planner.load(later).document["services"]["job"]["fixed_gpus"]
    assert counts[:4] == [11, 7, 12, 13]  # 10.5, as stated, 11.58 and 12.16, rounded up
    assert len(counts) == quarters
