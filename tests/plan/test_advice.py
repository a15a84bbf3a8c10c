"""Outcomes, the range, other ways to order and savings, against rebuilds and a Monte Carlo draw."""

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from support import ENGINES, ROOT, SCENARIOS, built, edited, named_values, recalculated, result_of, write_yaml

import planner
from planner.analysis.answer import answer
from planner.analysis.diff import diff
from planner.cli.main import main
from planner.rules.reports.spread import Spread
from planner.scenario.overrides import parse_assignment

README = SCENARIOS / "quarterly-plan.yaml"
HOURS, Z_90 = 2190, 1.2815515655
RENTS = {"H100-SXM": 3, "H200-SXM": 4, "B200": 6}
SERVICES = {
    name: {"model": model, "gpus": gpu, "requests_per_second": rate, "growth": "10%"}
    for name, model, gpu, rate in (
        ("a", "llama-3.3-70b", "H100-SXM", 60), ("b", "llama-3.3-70b", "H200-SXM", 40),
        ("c", "qwen3-32b", "H100-SXM", 150), ("d", "gpt-oss-120b", "B200", 400), ("e", "llama-3.1-8b", "H200-SXM", 500),
    )
}  # fmt: skip
PLAN = {
    "plan": {"start": "2027-Q1", "quarters": 4},
    "prices": {gpu: {"on_demand": rent, "reserved_1y": rent * 0.7} for gpu, rent in RENTS.items()},
    "services": SERVICES,
    "orders": [{"gpu": "H100-SXM", "count": 48, "term": "reserved_1y", "ordered": "2027-Q1"}],
}


@pytest.fixture(scope="module")
def readme():
    return planner.evaluate(planner.load(README))


def drawn_cash(folder, scenario, odds, draws=20_000):
    """Each service's error is normal on either side, and half its model's and half its GPU's."""
    draw, cash = np.random.default_rng(0), []
    for case, share in odds.items():
        sizing, count = result_of(folder, scenario, **{"assumptions.demand": case}).sizing, round(draws * share)
        names = {service[key] for service in scenario["services"].values() for key in ("model", "gpus")}
        errors = {name: draw.standard_normal((count, 1)) for name in sorted(names)}
        needed = dict.fromkeys(RENTS, 0)
        for name, rows in sizing.groupby("service"):
            service = scenario["services"][name]
            score = (errors[service["model"]] + errors[service["gpus"]]) / 2**0.5 / Z_90
            low, gpus, high = (rows[column].to_numpy() for column in ("gpus_low", "gpus", "gpus_high"))
            needed[service["gpus"]] += gpus + score * np.where(score > 0, high - gpus, gpus - low)
        held = {order["gpu"]: order["count"] for order in scenario["orders"]}
        paid = (
            (np.maximum(needed[gpu] - held.get(gpu, 0), 0) + 0.7 * held.get(gpu, 0)) * rent * HOURS
            for gpu, rent in RENTS.items()
        )
        cash.append(sum(paid).sum(axis=1))
    return np.concatenate(cash)


@pytest.mark.parametrize("low_and_high", [0, 0.05, 0.25])
@pytest.mark.parametrize("names", ["a", "ac", "abcde"])
def test_the_range_is_that_of_a_monte_carlo_draw(tmp_path, names, low_and_high):
    odds = {"low": low_and_high, "high": low_and_high}
    scenario = PLAN | {"services": {name: SERVICES[name] for name in names}, "odds": odds}
    costs = result_of(tmp_path, scenario).costs
    cash = drawn_cash(tmp_path, scenario, odds | {"base": 1 - 2 * low_and_high})
    assert [costs["cash_low"].sum(), costs["cash_high"].sum()] == pytest.approx(np.quantile(cash, [0.1, 0.9]), rel=0.04)


def test_the_load_test_that_is_named_narrows_the_range_most(tmp_path):
    scenario = PLAN | {"orders": [], "odds": {"low": 0, "high": 0}}
    result, widths = result_of(tmp_path, scenario), {}
    for name, row in result.sizing.groupby("service").first().iterrows():
        test = {"requests_per_second": row["capacity"], "gpus": row["replica_gpus"]}
        costs = result_of(tmp_path, scenario, **{f"services.{name}.measured": test}).costs
        widths[name] = (costs["cash_high"] - costs["cash_low"]).sum()
    assert result.evaluation.item(Spread.test_words).startswith(f"A load test of {min(widths, key=widths.get)} on")


@pytest.mark.parametrize("case", ["low", "high"])
def test_with_no_later_orders_an_outcome_is_the_plan_in_that_case(tmp_path, case):
    scenario = PLAN | {"services": SERVICES | {name: SERVICES["e"] | {"pool": "p"} for name in "fg"}}
    outcome = result_of(tmp_path, scenario).outcomes.set_index("case").loc[case]
    costs = result_of(tmp_path, scenario, **{"assumptions.demand": case}).costs
    assert [outcome["cash"], outcome["expense"]] == pytest.approx([costs["cash"].sum(), costs["expense"].sum()])


def test_the_readmes_outcomes_and_alternatives_are_in_order(readme):
    outcomes, ways = readme.outcomes.set_index("case"), readme.alternatives
    assert outcomes["cash"]["base"] == pytest.approx(readme.costs["cash"].sum())
    assert outcomes["cash"][["low", "base", "high"]].is_monotonic_increasing
    assert outcomes["idle_usd"][["low", "base", "high"]].is_monotonic_decreasing
    assert ways["expected_usd"].argmin() == 0
    assert (ways["worst_usd"] > ways["expected_usd"]).all()
    assert ways["left_to_pay_usd"].argmax() == 3
    assert ways["cash"][1] == pytest.approx(planner.evaluate(planner.load(README, {"orders": []})).costs["cash"].sum())


def test_commitments_are_the_orders_and_the_rest_of_the_holdings(readme):
    assert readme.commitments["usd"].sum() == pytest.approx(readme.orders["value_usd"].sum() + 32 * 2.4 * HOURS * 2)


@pytest.mark.parametrize("orders", ["auto", []])
def test_the_first_savings_are_what_a_rebuild_gives(orders):
    scenario = planner.load(README, {"orders": orders})
    result = planner.evaluate(scenario)
    assert result.savings["saving_usd"].is_monotonic_decreasing
    for number, row in enumerate(result.savings.head(6).itertuples()):
        changed = planner.evaluate(scenario.changed(map(parse_assignment, row.change.split(";"))))
        saved = result.costs["expense"].sum() - changed.costs["expense"].sum()
        assert row.saving_usd == (pytest.approx(saved) if number < 3 else pytest.approx(saved, rel=0.35))


def test_every_kind_of_saving_is_tried(tmp_path):
    small = {"model": "phi-4", "gpus": "H100-SXM", "requests_per_second": 0.1}
    services = {"chat": SERVICES["a"] | {"tokens_per_second": 40}, "long": SERVICES["e"] | {"output_tokens": 2000}}
    services |= {f"tune-{number}": small for number in range(8)}
    savings = result_of(tmp_path, PLAN | {"services": services, "orders": []}).savings
    keys = {change.split(";")[0].split("=")[0].rpartition(".")[2] for change in savings["change"]}
    assert keys == {"api", "gpus", "weights", "kv_cache", "draft_tokens", "tokens_per_second", "pool"}
    assert savings["catch"].str.len().min() > 20


def test_the_self_host_starter_answers_its_own_question():
    lines = list(answer(planner.evaluate(planner.load(ROOT / "templates/self-host-or-api.yaml"))))
    assert lines[0].startswith("Sign nothing now.")
    assert any(line.startswith("assistant costs less on its own GPUs") for line in lines)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_outcomes_follow_edits_to_a_workbook(tmp_path, engine):
    changes = {"high_demand": 0.6, "odds_low": 0.05, ("order_signed", 3): "yes", "price_change": -0.1}
    typed = edited(built(tmp_path, README), changes)
    names = ("future_cash", "future_left_to_pay_usd", "total_cash_high", "total_headline", "out_of_date")
    found = named_values(typed, recalculated(typed, engine), *names)
    result = planner.evaluate(planner.load(typed))
    outcomes = result.outcomes.set_index("case").loc[["low", "base", "high"]]
    assert found["future_cash"][1::3] == pytest.approx(outcomes["cash"].tolist())
    assert found["future_left_to_pay_usd"][1::3] == pytest.approx(outcomes["left_to_pay_usd"].tolist())
    assert found["total_cash_high"] == pytest.approx([result.costs["cash_high"].sum()])
    assert found["total_headline"][0].startswith("Switched on: GPU prices 10% lower. Sign 2 orders now")
    assert found["out_of_date"][0].startswith("Out of date")


def test_a_batch_leads_with_its_conclusion_and_names_each_case(tmp_path):
    path = write_yaml(tmp_path, PLAN | {"what_if": {"surge": {"services.*.growth": "40%"}}})
    output = CliRunner().invoke(main, ["batch", str(path), "-o", str(tmp_path / "out")]).output
    assert output.startswith("The base takes $")
    assert "The dearest case is surge" in output.splitlines()[0]
    assert "left_to_pay" in output
    comparison, surge = (
        openpyxl.load_workbook(tmp_path / "out" / name, data_only=True) for name in ("comparison.xlsx", "surge.xlsx")
    )
    assert comparison["Summary"]["A5"].value == output.splitlines()[0]
    assert surge["Summary"]["A5"].value.startswith("Switched on: the what-if 'surge'.")


@pytest.mark.parametrize("alike", [True, False])
def test_many_changes_are_explained_in_few_proposals(tmp_path, alike):
    services = {f"s{number}": {"gpus": "H100-SXM", "fixed_gpus": 8, "growth": "1%"} for number in range(25)}
    first = planner.load(write_yaml(tmp_path, {"plan": {"start": "2027-Q1"}, "services": services}))
    second = first.changed({f"services.s{n}.growth": "20%" if alike else f"{20 + n}%" for n in range(25)})
    changes, _ = diff(first, second)
    last = "services.*.growth (25 services)" if alike else "(orders, proposed afresh)"
    assert changes["input"].iloc[-2] == last
    assert changes["cash"].iloc[:-1].sum() == pytest.approx(changes["cash"].iloc[-1])


def test_a_rack_that_would_stand_half_empty_hides_no_other_gpu(tmp_path):
    chat = {"model": "llama-3.3-70b", "gpus": "h100", "requests_per_second": 30}
    savings = result_of(tmp_path, {"plan": PLAN["plan"], "services": {"c": chat}}).savings
    assert "services.c.gpus=MI355X;orders=auto" in savings["change"].head(3).tolist()


def test_a_service_that_changes_its_model_is_not_offered_a_host_of_the_old_one(tmp_path):
    moving = SERVICES["e"] | {"migration": {"quarter": "2027-Q2", "model": "llama-3.3-70b"}}
    savings = result_of(tmp_path, PLAN | {"services": {"moving": moving}}).savings
    assert len(savings) and not savings["change"].str.contains("api=").any()
