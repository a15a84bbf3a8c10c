"""Orders that are weighed over several cases, against a brute-force search that has its own arithmetic."""

import random
from functools import cache
from itertools import product
from math import ceil

import openpyxl
import pytest
from support import SCENARIOS, SHARED, built, needs_shared, result_of, write_yaml

import planner
from planner.analysis.diff import diff
from planner.engine.plan import Plan
from planner.orders.propose import propose

HOURS, NODE, QUARTERS, COUNTS = 2190, 8, 3, (0, 8, 16)
LENGTH = {"reserved_1y": 4, "reserved_3y": 12, "owned": 8}
GPUS = ("H100-SXM", "H200-SXM")


def net_cost(need, orders, term, prices, rate, use):
    """Orders are counts by quarter. A purchase serves at once, and lasts for eight quarters."""
    cost, length = 0.0, LENGTH[term]
    for quarter in range(1, QUARTERS + length + 1):
        serving = sum(count for first, count in enumerate(orders, start=1) if first <= quarter < first + length)
        if quarter > QUARTERS:
            cash = 0 if term == "owned" else (1 - use) * serving * prices[term] * HOURS
        else:
            cash = max(need[quarter - 1] - serving, 0) * prices["on_demand"] * HOURS
            cash += serving * prices["running" if term == "owned" else term] * HOURS
            cash += orders[quarter - 1] * prices["purchase"] * (term == "owned")
        if quarter == QUARTERS and term == "owned":
            left = sum(count * (1 - (QUARTERS - first + 1) / length) for first, count in enumerate(orders, start=1))
            cash -= use * left * prices["purchase"]
        cost += cash / (1 + rate) ** (quarter / 4)
    return cost


@pytest.mark.parametrize("seed", range(20))
def test_small_random_plans(tmp_path, seed):
    pick = random.Random(seed)
    term, rate, use = pick.choice(list(LENGTH)), pick.choice([0, 0.1, 0.3]), pick.choice([0, 0.5, 0.8, 1])
    demand, other = ([pick.randint(0, 12) for _ in range(QUARTERS)] for _ in range(2))
    odds = {"low": pick.choice([0, 0.25]), "high": pick.choice([0.1, 0.25]), "other": pick.choice([0, 0.4])}
    prices = {
        gpu: {"on_demand": pick.uniform(3, 6), "reserved_1y": pick.uniform(1, 2.8), "running": 0.4}
        | {"reserved_3y": pick.uniform(0.4, 2), "purchase": pick.uniform(1e4, 4e4)}
        for gpu in GPUS
    }
    extra = [pick.randint(0, 6) for _ in range(QUARTERS)]
    needs = {"base": demand, "other": other}
    needs |= {"low": [ceil(rate * 0.8) for rate in demand], "high": [ceil(round(rate * 1.3, 9)) for rate in demand]}
    scenario = {
        "assumptions": {"discount_rate": rate, "lead_quarters_owned": 0, "life_years": 2, "use_after_plan": use},
        "prices": prices,
        "plan": {"start": "2027-Q1", "quarters": QUARTERS, "terms": [term]},
        "services": {
            "tested": {"gpus": GPUS[0], "requests_per_second": demand, "headroom": 0, "spare_replicas": 0}
            | {"measured": {"requests_per_second": 1, "gpus": 1}},
            "free": {"gpus": list(GPUS), "fixed_gpus": extra},
        },
        "what_if": {"other": {"services.tested.requests_per_second": other}},
        "odds": odds,
    }
    odds = odds | {"base": 1 - sum(odds.values())}

    @cache
    def cheapest(case, gpu, free_gpu, first):
        need = [own * (gpu == GPUS[0]) + more * (gpu == free_gpu) for own, more in zip(needs[case], extra, strict=True)]
        plans = [(first, *later) for later in product((*COUNTS, 24), repeat=QUARTERS - 1)]
        if case == "base":  # every order outlasts this plan
            plans = [orders for orders in plans if sum(orders) <= ceil(need[-1] / NODE) * NODE]
        return min((net_cost(need, orders, term, prices[gpu], rate, use) for orders in plans), default=1e18)

    def expected(gpu, free_gpu, first):
        return sum(weight * cheapest(case, gpu, free_gpu, first) for case, weight in odds.items())

    best = min(sum(min(expected(gpu, free, first) for first in (*COUNTS, 24)) for gpu in GPUS) for free in GPUS)
    proposal = propose(Plan(planner.load(write_yaml(tmp_path, scenario))))
    assert proposal.net_cost_usd == pytest.approx(best)
    signed = {order["gpu"]: order["count"] for order in proposal.document["orders"] if order["ordered"] == "2027-Q1"}
    free = proposal.document["services"]["free"]["gpu"]
    assert sum(expected(gpu, free, signed.get(gpu, 0)) for gpu in GPUS) == pytest.approx(best)


def orders_of(path, **overrides):
    return planner.evaluate(planner.load(path, overrides)).orders[["count", "term", "ordered"]].to_numpy().tolist()


@needs_shared
def test_a_pilot_signs_nothing_unless_it_is_trusted_to_go_on():
    assert orders_of(SHARED / "cases/orders/pilot.yaml") == []
    released = {"assumptions.use_after_plan": "100%", "odds.low": 0, "odds.high": 0}
    assert orders_of(SHARED / "cases/orders/pilot.yaml", **released) == [[48, "reserved_3y", "2027-Q1"]]


@needs_shared
def test_a_doubtful_launch_waits_a_quarter():
    path = SHARED / "cases/orders/doubtful-launch.yaml"
    assert orders_of(path) == [[16, "reserved_1y", "2027-Q1"], [32, "reserved_1y", "2027-Q2"]]
    outcomes = planner.evaluate(planner.load(path)).outcomes.set_index("case")
    assert outcomes["cash"].to_dict() == {"base": (128 + 96 + 192) * HOURS, "called-off": (128 + 96) * HOURS}
    assert outcomes["left_to_pay_usd"].tolist() == [32 * 2 * HOURS, 0]


JOB = {
    "prices": {"H100-SXM": {"on_demand": 3, "reserved_1y": 2}},
    "plan": {"start": "2027-Q1", "terms": ["reserved_1y"]},
    "services": {"job": {"gpus": "H100-SXM", "fixed_gpus": 24}},
    "what_if": {"Called off": {"services.job.fixed_gpus": 0}, "longer": {"plan.quarters": 8}},
}


@pytest.mark.parametrize(
    ("odds", "words"),
    [
        ({"caled-off": "10%"}, "Did you mean"),
        ({"base": "50%"}, "The base has what the others leave"),
        ({"called_off": "60%"}, "add up to 110%: low 25%, high 25%, Called off 60%"),
        ({"longer": "10%"}, "must keep the plan's quarters"),
    ],
)
def test_odds_that_cannot_be_weighed_are_refused(tmp_path, odds, words):
    with pytest.raises(planner.InputError, match=words):
        result_of(tmp_path, JOB | {"odds": odds})


def test_a_limit_that_only_the_high_case_would_pass_does_not_stop_the_plan():
    overrides = {"plan.limits.on_demand.h100": 0, "plan.limits.on_demand.h200": 0, "plan.limits.power_kw": 270}
    assert planner.evaluate(planner.load(SCENARIOS / "quarterly-plan.yaml", overrides)).fleet["on_demand"].max() == 0


def test_a_gpu_that_cannot_serve_in_some_case_is_not_chosen(tmp_path):
    chat = {"model": "llama-3.1-8b", "gpus": ["L40S", "H100-SXM"], "requests_per_second": 0.1}
    scenario = {"plan": {"start": "2027-Q1"}, "services": {"chat": chat}}
    scenario["what_if"] = {"fast": {"services.chat.tokens_per_second": 220}}
    assert set(result_of(tmp_path, scenario).sizing["gpu"]) == {"L40S"}
    assert set(result_of(tmp_path, scenario | {"odds": {"fast": "1%"}}).sizing["gpu"]) == {"H100-SXM"}


SIGNED = JOB | {"orders": [{"gpu": "h100", "count": 8, "term": "reserved_1y", "ordered": "2027-Q1", "signed": "yes"}]}


@pytest.mark.parametrize(
    "change",
    [
        {"assumptions.price_change": "-15%"}, {"prices.h100.reserved_1y": 1}, {"orders": []}, {"orders": "auto"},
        {"orders": None}, {"services.job.fixed_gpus": 0}, {"assumptions.provider": "Lambda", "prices": None},
    ],
    ids=str,
)  # fmt: skip
def test_a_signed_order_keeps_its_price_and_stays(tmp_path, change):
    scenario = planner.load(write_yaml(tmp_path, SIGNED))
    for changed in (planner.load(tmp_path / "scenario.yaml", change), scenario.changed({"title": "x"}).changed(change)):
        orders = planner.evaluate(changed).orders
        assert orders[orders["status"] == "Signed"][["count", "price_usd"]].to_numpy().tolist() == [[8, 2]]


def test_orders_are_proposed_beside_the_signed_ones(tmp_path):
    for orders in (
        result_of(tmp_path, SIGNED, orders="auto").orders,
        result_of(tmp_path, SIGNED, **{"plan.propose": "yes"}).orders,
    ):
        assert orders[["count", "status"]].to_numpy().tolist() == [[8, "Signed"], [16, "Sign now"]]


def test_a_signed_order_is_changed_only_once_it_is_unsigned(tmp_path):
    with pytest.raises(planner.InputError, match="that order is signed"):
        result_of(tmp_path, SIGNED, **{"orders.0.count": 16})
    assert result_of(tmp_path, SIGNED, **{"orders.0.signed": "no", "orders.0.count": 16}).orders["count"][0] == 16


@pytest.mark.parametrize("row", [{"gpu": "h200"}, {"gpu": "NVIDIA H100"}], ids=["another", "the same"])
def test_no_list_takes_the_place_of_a_signed_order(tmp_path, row):
    listed = [{"count": 8, "term": "reserved_1y", "ordered": "Q1 2027"} | row]
    orders = result_of(tmp_path, SIGNED, orders=listed, **{"assumptions.price_change": "50%"}).orders
    assert orders[orders["status"] == "Signed"][["gpu", "price_usd"]].to_numpy().tolist() == [["H100-SXM", 2]]
    assert len(orders) == 1 + (row["gpu"] == "h200")


CHEAPER = JOB | {"what_if": {"cheaper": {"assumptions.price_change": "-50%"}}}


def test_what_is_signed_now_does_not_get_cheaper_with_the_market(tmp_path):
    unlikely = result_of(tmp_path, CHEAPER | {"odds": {"cheaper": "10%"}})
    assert unlikely.outcomes["cash"].tolist() == [24 * 2 * 4 * HOURS] * 4
    likely = result_of(tmp_path, CHEAPER | {"odds": {"cheaper": "80%", "low": 0, "high": 0}})
    assert "2027-Q1" not in likely.orders["ordered"].tolist()


@pytest.mark.parametrize(
    ("changes", "odds", "words"),
    [
        ({"plan": {"quarters": 6}}, "w", "must keep the plan's quarters"),
        ({"services.chat.tokens_per_second": 5000}, "w", "cannot be served: chat in 2027-Q1: Speed"),
        ({}, "low", "both a demand case and a what-if"),
    ],
)
def test_a_what_if_that_cannot_be_weighed_is_refused(tmp_path, changes, odds, words):
    chat = {"model": "llama-3.1-8b", "gpus": "h100", "requests_per_second": 100}
    scenario = JOB | {"services": {"chat": chat}, "what_if": {odds: changes}, "odds": {odds: "20%"}}
    with pytest.raises(planner.InputError, match=words):
        result_of(tmp_path, scenario)


def test_odds_and_signed_orders_come_back_from_a_workbook(tmp_path):
    scenario = SIGNED | CHEAPER | {"orders": SIGNED["orders"], "odds": {"cheaper": "10%", "low": "5%"}}
    book = built(tmp_path, scenario)
    first, second = planner.load(tmp_path / "scenario.yaml"), planner.load(book)
    assert planner.evaluate(second).outcomes.equals(planner.evaluate(first).outcomes)
    assert diff(first, second)[0]["input"].tolist() == ["Total change"]
    cleared = openpyxl.load_workbook(book)
    for cell in cleared["What-ifs"][6]:
        cell.value = None
    cleared.save(book)
    with pytest.warns(planner.InputWarning) as caught:
        assert planner.load(book).document["odds"] == {"low": 0.05}
    assert any("The odds of cheaper" in str(warning.message) for warning in caught)
