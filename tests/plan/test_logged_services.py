"""`traffic` in a service: a log fills in what the service leaves out."""

import json
import zipfile

import pytest
from click.testing import CliRunner
from support import ENGINES, built, edited, named_values, recalculated, write_yaml

import planner
from planner.analysis.answer import answer
from planner.analysis.diff import diff
from planner.cli.main import main

PLAN = {"plan": {"start": "2027-Q1", "quarters": 2}, "orders": []}
CHAT = {"model": "llama-3.1-8b", "gpus": "H100-SXM", "traffic": "logs/chat.csv"}
SECRETS = ("sk-abcdefghijklmnop1234", "203.0.113.9", "my secret prompt")


def write_log(folder, name="chat.csv", busiest=180):
    """Two minutes: 60 requests for one model in the first, and more for another in the second. The last is at 120 s."""
    seconds = [*range(60), *(60 + 60 * (n + 1) / busiest - 1e-3 for n in range(busiest))]
    lines = [
        f"{1_790_000_040 + at:.3f},{'small,1000' if at < 60 else 'large,2000'},100,500,{','.join(SECRETS)}"
        for at in seconds
    ]
    (folder / "logs").mkdir(exist_ok=True)
    header = "timestamp,model,prompt_tokens,completion_tokens,cached_tokens,api_key,client_ip,prompt"
    (folder / "logs" / name).write_text("\n".join([header, *lines]))
    return folder / "logs" / name


@pytest.fixture
def folder(tmp_path):
    write_log(tmp_path)
    return tmp_path


def loaded(folder, overrides=(), **keys):
    return planner.load(write_yaml(folder, PLAN | {"services": {"chat": CHAT | keys}}), overrides)


def chat(scenario):
    return scenario.document["services"]["chat"]


def test_it_fills_in_demand_peak_lengths_and_hit_rate(folder):
    mean_prompt = (60 * 1000 + 180 * 2000) / 240
    expected = {
        "requests_per_second": 180 / 60, "peak_to_average": 3 / 2, "input_tokens": mean_prompt, "output_tokens": 100,
        "longest_tokens": 2000 + 100, "prefix_hit_rate": 500 / mean_prompt,
    }  # fmt: skip
    service = chat(loaded(folder))
    assert {key: service[key] for key in expected} == pytest.approx(expected, rel=1e-4)
    assert service["traffic"]["log"]["source"] == "chat.csv: 2026-09-21, 14:14 to 14:15 UTC"
    assert service["traffic"]["log"]["peaks"] == [1, 3]


def test_what_the_service_gives_stands(folder):
    service = chat(loaded(folder, concurrent_users=9, input_tokens=50))
    assert (service["concurrent_users"], service["input_tokens"], service["output_tokens"]) == (9, 50, 100)
    assert not service.keys() & {"requests_per_second", "longest_tokens"}


def test_a_column_picks_one_service_of_a_log(folder):
    service = chat(loaded(folder, traffic={"files": ["logs/chat.csv"], "by": "model", "value": "small"}))
    assert (service["requests_per_second"], service["input_tokens"]) == (1, 1000)


def test_a_newer_log_replaces_only_what_the_last_one_filled_in(folder):
    newer = {"services.chat.traffic": str(write_log(folder, "newer.csv", busiest=600))}
    book = edited(built(folder, PLAN | {"services": {"chat": CHAT}}), {"service_output_tokens": 7})
    for scenario in (loaded(folder, newer, output_tokens=7), planner.load(book, newer)):
        assert (chat(scenario)["requests_per_second"], chat(scenario)["output_tokens"]) == (10, 7)
    changes, _ = diff(loaded(folder), loaded(folder, newer))
    assert not changes.astype(str).stack().str.contains("traffic").any()


def test_no_file_that_is_written_holds_a_secret_or_needs_the_log(folder, monkeypatch):
    monkeypatch.chdir(folder)
    sizing = planner.evaluate(loaded(folder)).sizing
    for command in (["build", "scenario.yaml", "-o", "a.xlsx"], ["pull", "a.xlsx", "-o", "a.yaml"]):
        assert CliRunner().invoke(main, command).exit_code == 0
    (folder / "logs" / "chat.csv").unlink()
    assert CliRunner().invoke(main, ["roll", "a.xlsx", "-o", "rolled.yaml"]).exit_code == 0
    with zipfile.ZipFile("a.xlsx") as package:
        parts = [package.read(part).decode() for part in package.namelist()]
    carried = json.dumps(planner.load("a.xlsx").document)
    text = "".join([*parts, carried, (folder / "a.yaml").read_text(), (folder / "rolled.yaml").read_text()])
    assert "chat.csv: 2026-09-21" in text
    assert not [secret for secret in (*SECRETS, "logs/", folder.name) if secret in text]
    for name in ("a.xlsx", "a.yaml"):
        assert planner.evaluate(planner.load(name)).sizing.equals(sizing)


def test_a_newer_log_replaces_a_peak_that_a_roll_has_grown(folder, monkeypatch):
    monkeypatch.chdir(folder)
    loaded(folder, growth="10%")
    assert CliRunner().invoke(main, ["roll", "scenario.yaml", "-o", "rolled.yaml"]).exit_code == 0
    assert chat(planner.load("rolled.yaml"))["requests_per_second"] == pytest.approx(3 * 1.1)
    newer = chat(planner.load("rolled.yaml", {"services.chat.traffic": str(write_log(folder, "newer.csv", 600))}))
    assert (newer["requests_per_second"], newer["input_tokens"]) == (10, round((60 * 1000 + 600 * 2000) / 660))
    assert newer["prefix_hit_rate"] == pytest.approx(500 * 660 / (60 * 1000 + 600 * 2000), rel=1e-4)


def test_the_answer_says_what_the_log_did_not_fill_in(folder):
    lines = answer(planner.evaluate(loaded(folder, requests_per_second=100)))
    assert any("is from chat.csv" in line and "It keeps its own requests_per_second." in line for line in lines)


@pytest.mark.parametrize(
    "case", [{"services.chat.traffic": "logs/chat.csv"}, {"services.chat": {"traffic": {"files": "logs/chat.csv"}}}]
)
def test_a_case_that_reads_a_log_is_not_written(folder, case):
    cases = {"what_if": {"other log": case, "more": {"services.chat.growth": "5%"}}}
    with pytest.warns(planner.InputWarning, match="reads a log of its own: other log"):
        book = built(folder, PLAN | {"services": {"chat": CHAT}} | cases)
    assert list(planner.load(book).document["what_if"]) == ["more"]


def test_a_log_of_a_few_seconds_is_refused(folder):
    (folder / "short.csv").write_text("timestamp,input_tokens,output_tokens\n1790000000,9,9\n1790000001,9,9\n")
    with pytest.raises(planner.InputError, match="less than a minute"):
        loaded(folder, traffic="short.csv")


def test_a_service_that_thinks_is_not_held_to_the_longest_request_of_its_log(folder):
    assert "longest_tokens" not in chat(loaded(folder, thinking_share="50%", thinking_tokens=8000))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_capacity_on_the_chart_follows_the_inputs(folder, engine):
    tested = CHAT | {"measured": {"requests_per_second": 2, "gpus": 1}}
    book = edited(built(folder, PLAN | {"services": {"chat": tested}}), {"service_requests_per_second": 10})
    found = named_values(book, recalculated(book, engine), "log_part_capacity_per_s", "master_check")
    assert found["log_part_capacity_per_s"] == [10 * 1.2] * 2
    assert found["master_check"][0].startswith("✓")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"traffic": "absent.csv"}, "services.chat.traffic: .*absent.csv"),
        ({"traffic": {"by": "model"}}, "needs `files`"),
        ({"traffic": {"files": "logs/chat.csv", "by": "model"}}, "give both `by`"),
        (
            {"traffic": {"files": "logs/chat.csv", "by": "model", "value": "smal"}},
            "no service with that `value`.*small",
        ),
        ({"traffic": {"fiels": "logs/chat.csv"}}, "unknown key 'fiels'.*files"),
        ({"traffic": {"files": "logs/chat.csv", "time_unit": "years"}}, "'years' is not known"),
        ({"traffic": [{"a": 1}]}, "give one value"),
        ({"fixed_gpus": 8}, "does not go with fixed_gpus"),
    ],
)
def test_bad_traffic_is_named(folder, keys, problem):
    with pytest.raises(planner.InputError, match=problem):
        loaded(folder, **keys)
