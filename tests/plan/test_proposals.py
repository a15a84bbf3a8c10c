"""Proposed orders against a brute-force search that has its own arithmetic."""

import random
from itertools import product
from math import ceil

import pytest
from support import SCENARIOS, result_of, write_yaml

import planner
from planner.analysis.answer import problems
from planner.engine.plan import Plan
from planner.orders.propose import propose
from planner.rules.reports.plan_checks import PlanFaults
from planner.rules.reports.plan_summary import Totals

HOURS, NODE = 2190, 8
LENGTH = {"reserved_1y": 4, "reserved_3y": 12, "owned": 8}


def net_cost(need, held, orders, prices, rate, lead):
    """None if the orders leave too much committed after the end."""
    quarters, cost = len(need), 0.0
    spans = [(term, count, placed + lead * (term == "owned")) for (placed, term), count in orders.items() if count]
    outlasting = sum(count for term, count, first in spans if first + LENGTH[term] - 1 > quarters)
    if outlasting and outlasting + held[quarters] > ceil(need[-1] / NODE) * NODE:
        return None
    for quarter in range(1, quarters + 1):
        serving = [(term, count, first) for term, count, first in spans if first <= quarter < first + LENGTH[term]]
        cash = (
            held[quarter - 1] * HOURS
            + max(need[quarter - 1] - held[quarter - 1] - sum(count for _, count, _ in serving), 0)
            * prices["on_demand"]
            * HOURS
        )
        for term, count, first in serving:
            cash += count * HOURS * prices["running" if term == "owned" else term]
            if term == "owned":
                cash += (
                    count
                    * prices["purchase"]
                    * ((quarter == first) - (quarter == quarters) * (1 - (quarters - first + 1) / LENGTH[term]))
                )
        cost += cash / (1 + rate) ** (quarter / 4)
    return cost


@pytest.mark.parametrize("seed", range(25))
def test_small_random_plans(tmp_path, seed):
    pick = random.Random(seed)
    terms = pick.sample(list(LENGTH), pick.choice([1, 2]))
    need = [pick.randint(0, 16) for _ in range(6 if len(terms) == 1 else 3)]
    prices = {
        "on_demand": 3,
        "reserved_1y": pick.uniform(1, 2.8),
        "reserved_3y": pick.uniform(0.8, 2.5),
        "purchase": pick.uniform(1e4, 4e4),
        "running": 0.4,
    }
    rate, lead, holding, until = (
        pick.choice([0, 0.1, 0.3]),
        pick.choice([0, 1]),
        pick.choice([0, 4, 20]),
        pick.randint(1, 4),
    )
    scenario = {
        "assumptions": {"discount_rate": rate, "lead_quarters_owned": lead, "life_years": 2, "use_after_plan": 1},
        "prices": {"H100-SXM": prices},
        "plan": {"start": "2027-Q1", "quarters": len(need), "terms": terms},
        "odds": {"low": 0, "high": 0},
        "services": {"job": {"gpus": "H100-SXM", "fixed_gpus": need}},
        "holdings": [
            {"gpu": "H100-SXM", "count": holding, "term": "reserved_1y", "until": f"2027-Q{until}", "price": 1}
        ],
    }
    held = [holding * (quarter <= until) for quarter in range(1, len(need) + 2)]
    slots = list(product(range(1, len(need) + 1), terms))
    costs = (
        net_cost(need, held, dict(zip(slots, counts, strict=True)), prices, rate, lead)
        for counts in product((0, 8, 16), repeat=len(slots))
    )
    cheapest = min(cost for cost in costs if cost is not None)
    loaded = planner.load(write_yaml(tmp_path, scenario))
    assert propose(Plan(loaded)).net_cost_usd == pytest.approx(cheapest)
    assert planner.evaluate(loaded).evaluation.item(Totals.net_cost_usd) == pytest.approx(cheapest)


def two_gpus(tmp_path, **overrides):
    scenario = {
        "prices": {"H100-SXM": {"on_demand": 3, "reserved_1y": 2}, "L4": {"on_demand": 2.9, "reserved_1y": 2.8}},
        "plan": {"start": "2027-Q1", "terms": ["reserved_1y"]},
        "services": {"job": {"gpus": ["L4", "H100-SXM"], "fixed_gpus": 16}},
    }
    return result_of(tmp_path, scenario, **overrides)


def test_the_gpu_is_chosen_with_the_orders(tmp_path):
    assert set(two_gpus(tmp_path).sizing.gpu) == {"H100-SXM"}
    assert set(two_gpus(tmp_path, orders=[]).sizing.gpu) == {"L4"}
    assert set(two_gpus(tmp_path, **{"plan.limits.power_kw": 5}).sizing.gpu) == {"L4"}


def test_a_limit_on_supply_spreads_the_orders(tmp_path):
    orders = two_gpus(tmp_path, **{"plan.limits.supply.h100": 8}).orders
    assert orders[["count", "ordered"]].to_numpy().tolist() == [[8, "2027-Q1"], [8, "2027-Q2"]]


def test_a_limit_that_cannot_be_met_is_named(tmp_path):
    with pytest.raises(planner.InputError, match=r"spending \(USD\) in 2027-Q3 \(limit 70,000\), by 80$"):
        two_gpus(tmp_path, **{"plan.limits.spend": ["1M", "1M", "70k", "1M"]})


def test_the_objective_is_the_workbooks_figure_on_a_full_plan():
    scenario = planner.load(
        SCENARIOS / "quarterly-plan.yaml",
        {"assumptions.prepaid": "25%", "assumptions.rental_trend": "5%", "odds": {"low": 0, "high": 0}},
    )
    assert propose(Plan(scenario)).net_cost_usd == pytest.approx(
        planner.evaluate(scenario).evaluation.item(Totals.net_cost_usd)
    )


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("power_kw", 10.4, "2027-Q1: the servers in use draw 10.0 kW more than their limit"),  # 16 × 10.2 / 8 = 20.4
        ("owned_power_kw", 10, "2027-Q2: owned servers draw 0.2 kW more than their limit"),
        ("spend", 105_000, "2027-Q1: cash is $120 over its limit"),  # 16 × $3 × 2,190 hours
        ("supply.h100", 2, "H100-SXM in 2027-Q1: 6 more are ordered than can be supplied"),
        ("on_demand.h100", 15, "H100-SXM in 2027-Q1: 1 more are needed on demand than can be rented"),
    ],
)
def test_given_orders_that_pass_a_limit_fail_the_check(tmp_path, limit, value, words):
    orders = [{"gpu": "h100", "count": 8, "term": "owned", "ordered": "2027-Q1"}]
    result = two_gpus(tmp_path, **{"orders": orders, "services.job.gpus": "h100", f"plan.limits.{limit}": value})
    assert next(problems(result)) == f"Past a limit: {words}."
    assert result.evaluation.item(PlanFaults.limits) == words


def test_a_limit_on_power_needs_every_gpus_power(tmp_path):
    with pytest.raises(planner.InputError, match=r"needs gpus.TPU-v5e.power_kw"):
        two_gpus(tmp_path, **{"services.job.gpus": ["h100", "v5e"], "plan.limits.power_kw": 5})
