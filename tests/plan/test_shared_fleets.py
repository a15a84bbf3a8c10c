"""Percentiles, room for prefixes, pools, deferrable work and failover, as a user meets them."""

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ENGINES, SHARED, built, disagreements, edited, named_values, needs_shared, recalculated, result_of

import planner
from planner.analysis.answer import answer
from planner.cli.main import main
from planner.errors import InputError

TUNE = {"model": "llama-3.1-8b", "gpus": "H100-SXM", "requests_per_second": 0.5, "regions": 2}
CHAT = {"model": "llama-3.3-70b", "weights": "fp8", "gpus": "H100-SXM", "requests_per_second": 60}


def plan(**services):
    return {"plan": {"start": "2027-Q1", "quarters": 2}, "orders": [], "services": services}


def sizing(folder, **services):
    return result_of(folder, plan(**services)).sizing.query("quarter == '2027-Q1'").set_index("service")


def tunes(**changes):
    return {f"tune-{number}": TUNE | changes for number in range(20)}


def test_twenty_tunes_share_four_gpus(tmp_path):
    assert result_of(tmp_path, plan(**tunes())).fleet["needed"][0] == 80
    pooled = result_of(tmp_path, plan(**tunes(pool="small")))
    assert pooled.fleet["needed"].tolist() == [4, 4]
    assert pooled.sizing["expense"].tolist() == pytest.approx([pooled.costs["expense"][0] / 20] * 40)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(rates=st.lists(st.floats(0.1, 300), min_size=2, max_size=4), serving=st.sampled_from(["together", "split"]))
def test_a_pool_of_like_services_is_one_service(tmp_path_factory, rates, serving):
    folder, service = tmp_path_factory.mktemp("pool"), CHAT | {"serving": serving, "ttft_seconds": 5}
    parts = {f"part-{n}": service | {"requests_per_second": rate, "pool": "p"} for n, rate in enumerate(rates)}
    whole = sizing(folder, whole=service | {"requests_per_second": sum(rates)})
    assert sizing(folder, **parts)["gpus"].sum() == pytest.approx(whole["gpus"].item())


def test_a_pool_is_never_smaller_than_its_largest_service(tmp_path):
    short, long = CHAT | {"workload": "code-completion"}, CHAT | {"workload": "long-chat", "requests_per_second": 2}
    apart = sizing(tmp_path, short=short, long=long)
    shared = sizing(tmp_path, short=short | {"pool": "p"}, long=long | {"pool": "p"})
    assert shared["gpus"].sum() > apart["gpus"].max()
    assert shared["layout"].nunique() == 1
    assert (shared["ttft_seconds"] <= [2, 10]).all()


def test_a_pool_is_proposed_one_gpu(tmp_path):
    scenario = plan(**tunes(pool="small", gpus=["H100-SXM", "L40S"])) | {"orders": "auto"}
    result = result_of(tmp_path, scenario)
    assert result.sizing["gpu"].nunique() == 1
    assert result.fleet["needed"].sum() == pytest.approx(result.sizing["gpus"].sum())


@pytest.mark.parametrize(
    ("services", "cause"),
    [
        ({"a": TUNE | {"pool": "p"}, "b": CHAT | {"pool": "P"}}, "services.b.pool: a pool runs one model"),
        ({"a": CHAT | {"failover": True}}, "services.a.failover: needs `regions` of 2"),
    ],
)
def test_what_cannot_be_shared_is_refused(tmp_path, services, cause):
    with pytest.raises(InputError, match=cause):
        sizing(tmp_path, **services)


def test_a_service_that_differs_from_its_pool_is_named(tmp_path):
    result = result_of(tmp_path, plan(a=TUNE | {"pool": "p"}, b=TUNE | {"pool": "p", "weights": "fp8"}))
    assert result.fleet["needed"][0] == 8
    assert any("b differs from its pool" in line for line in answer(result))


def test_deferrable_work_adds_gpus_only_past_the_idle_hours_of_its_own_type(tmp_path):
    nightly = CHAT | {"deferrable": True, "requests_per_second": 10}
    assert sizing(tmp_path, chat=CHAT, nightly=nightly)["gpus"]["nightly"] == 0
    assert sizing(tmp_path, chat=CHAT, nightly=nightly | {"gpus": "H200-SXM"})["gpus"]["nightly"] > 0
    heavy = nightly | {"requests_per_second": 400}
    assert 0 < sizing(tmp_path, chat=CHAT, n=heavy)["gpus"]["n"] < sizing(tmp_path, n=heavy)["gpus"]["n"]


def test_the_proposal_puts_deferrable_work_where_hours_are_idle(tmp_path):
    nightly = CHAT | {"deferrable": True, "requests_per_second": 10, "gpus": ["H200-SXM", "H100-SXM"]}
    chat = CHAT | {"gpus": ["H100-SXM", "H200-SXM"]}
    sized = sizing(tmp_path, chat=chat, nightly=nightly)
    assert (sized["gpu"].nunique(), sized["gpus"]["nightly"]) == (1, 0)


@pytest.mark.parametrize("regions", [2, 3, 5])
def test_with_failover_the_regions_that_are_left_carry_the_peak(tmp_path, regions):
    service = CHAT | {"regions": regions, "headroom": 0, "spare_replicas": 0}
    plain, safe = (sizing(tmp_path, a=service | {"failover": choice}).iloc[0] for choice in (False, True))
    assert safe.replicas * (1 - 1 / regions) * safe.capacity >= 60
    assert safe.surviving_share == 1
    assert plain.surviving_share == pytest.approx(min(plain.replicas * (1 - 1 / regions) * plain.capacity / 60, 1))


@pytest.mark.parametrize("workload", ["chat", "code-completion", "long-chat", "agent"])
@pytest.mark.parametrize("demand", ["requests_per_second", "concurrent_users"])
def test_a_stricter_percentile_needs_no_fewer_gpus_and_is_met(tmp_path, workload, demand):
    service = {"model": "llama-3.1-8b", "gpus": "H100-SXM", "workload": workload, "headroom": 0, demand: 150}
    service |= {"tokens_per_second": 2, "ttft_seconds": 4}
    sized = sizing(tmp_path, **{name: service | {"ttft_percentile": name} for name in ("mean", "p90", "p95", "p99")})
    assert sized["gpus"].is_monotonic_increasing
    assert (sized["ttft_seconds"] <= 4).all()


@needs_shared
def test_an_agent_whose_prefixes_do_not_fit_loses_hits():
    def sized(**changes):
        overrides = {f"services.agent.{key}": value for key, value in changes.items()}
        return planner.evaluate(planner.load(SHARED / "faults/inputs/agent-cache.yaml", overrides)).sizing.iloc[0]

    plain, offloaded = sized(), sized(cache_offload="yes")
    assert plain.cached_seconds < 41
    assert plain.prefix_hit_rate < offloaded.prefix_hit_rate == 0.9
    assert plain.gpus > offloaded.gpus == sized(turn_seconds=0).gpus


MIXED = plan(
    a=TUNE | {"workload": "agent", "requests_per_second": 20},
    b=TUNE | {"longest_tokens": 60_000},
    chat=CHAT | {"regions": 2},
    nightly=CHAT | {"requests_per_second": 10},
    experts={"model": "deepseek-r1", "gpus": "H200-SXM", "workload": "long-chat", "requests_per_second": 30},
)
TYPED = {
    ("service_pool", 0): "tunes*", ("service_pool", 1): "Tunes*", ("service_failover", 2): "yes",
    ("service_deferrable", 3): "yes", ("service_ttft_percentile", 2): "p99", ("service_burst", 2): 2,
    ("service_turn_seconds", 4): 600, ("service_serving", 4): "split",
}  # fmt: skip


@pytest.mark.parametrize("engine", ENGINES)
def test_all_of_it_can_be_typed_into_a_workbook(tmp_path, engine):
    typed = edited(built(tmp_path, MIXED), TYPED)
    names = ("need_gpus", "need_share", "peak_ttft_seconds", "peak_cached_seconds", "master_check")
    found = named_values(typed, recalculated(typed, engine), *names)
    result = planner.evaluate(planner.load(typed))
    assert found["master_check"][0].startswith("✓")
    assert result.sizing["share"][0] < 1
    for name in names[:-1]:
        assert found[name] == pytest.approx(result.sizing[name.partition("_")[2]].tolist())
    planner.write_workbook(result, again := tmp_path / "again.xlsx")
    assert disagreements(recalculated(again, engine), again) == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({("service_pool", 0): "p", ("service_pool", 2): "p"}, "chat runs another model than its pool"),
        ({("service_failover", 3): "yes"}, "nightly needs two regions"),
    ],
)
def test_a_workbook_names_what_cannot_be_shared(tmp_path, typed, words):
    path = edited(built(tmp_path, MIXED), typed)
    assert words in named_values(path, recalculated(path, "formualizer"), "master_check")["master_check"][0]


def test_launch_and_explain_cover_the_whole_pool(tmp_path):
    path = tmp_path / "pool.yaml"
    path.write_text(yaml.safe_dump(plan(a=TUNE | {"pool": "p"}, b=TUNE | {"pool": "p", "longest_tokens": 60_000})))
    launched, explained = (CliRunner().invoke(main, [verb, str(path), "a"]).output for verb in ("launch", "explain"))
    assert "with the rest of its pool" in launched
    assert "--max-model-len 60000" in launched
    assert "Share of its pool: 50%" in explained


def test_one_small_load_test_does_not_speak_for_a_pool(tmp_path):
    tested = TUNE | {"pool": "p", "measured": {"requests_per_second": 18, "gpus": 1}}
    large = TUNE | {"pool": "p", "requests_per_second": 1000}
    row = sizing(tmp_path, tested=tested, large=large).loc["large"]
    assert row["gpus_low"] < row["gpus"] < row["gpus_high"]
    assert set(sizing(tmp_path, a=tested, b=tested)["evidence"]) == {"load test"}
