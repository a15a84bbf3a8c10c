"""`traffic` in a service: a log fills in what the service leaves out."""

import json
import zipfile

import pytest
from click.testing import CliRunner
from support import ENGINES, built, edited, named_values, recalculated, write_yaml

import planner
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
        ({"traffic": {"files": "logs/chat.csv", "by": "model", "value": "smal"}}, "no service 'smal'.*small"),
        ({"traffic": {"fiels": "logs/chat.csv"}}, "unknown key 'fiels'.*files"),
        ({"traffic": {"files": "logs/chat.csv", "time_unit": "years"}}, "'years' is not known"),
        ({"traffic": [{"a": 1}]}, "give one value"),
        ({"fixed_gpus": 8}, "does not go with fixed_gpus"),
    ],
)
def test_bad_traffic_is_named(folder, keys, problem):
    with pytest.raises(planner.InputError, match=problem):
        loaded(folder, **keys)
