"""Bad input, privacy, and the command."""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress

import pytest
from click.testing import CliRunner
from support import ROOT, SCENARIOS

from planner.cli.main import main
from planner.errors import InputError
from planner.traffic import read_traffic
from planner.traffic.database import database
from planner.traffic.showing import as_json, as_text

HEADER = "time_s,input_tokens,output_tokens"
LOG = f"{HEADER}\n0,10,1\n100,30,3\n"
SECRET = "confidential"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", HEADER, "no rows"),
        ("a.csv", f"{HEADER}\n5,1,1\n", "same time"),
        ("a.csv", LOG.replace("time_s", "time"), "--time-unit"),
        ("a.csv", LOG.replace("100,", "900000000,"), "limit of 10 years"),
        ("a.csv", "time_s,input_tokens,prompt_tokens,output_tokens\n0,1,1,1\n", "Choose with --input"),
        ("a.csv", f"{SECRET},1,2\n{SECRET},3,4\n", "no header row"),
        ("a.csv", f"{HEADER}\n{SECRET},1,2\n", "--date-format"),
        ("a.csv", f"{LOG}7,{SECRET},1\n8,-1,1\n", "2 of 4 rows"),
        ("a.json", f'[{{"time_s": 1, "prompt": "{SECRET}" oops}}, {SECRET}', "JSON"),
        ("a.parquet", SECRET * 9, "Parquet"),
        ("a.csv.gz", SECRET * 9, "compression"),
        ("a.csv.gz", gzip.compress((LOG + "".join(f"{n},1,1\n" for n in range(5000))).encode())[:-900], "compression"),
        ("a.csv", LOG + "7,1,1\n" * 3000 + f'8,1,"{SECRET}\n9,1,1\n', "quote is not closed"),
        ("a.xlsx", "PK", "save it as CSV"),
    ],
    ids=range(15),
)
def test_errors_name_the_cause_and_quote_nothing(read, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content, name)
    assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("api_key", SECRET),
        ("client_ip", SECRET),
        ("team", "192.0.2.7"),
        ("team", "sk-abc"),
        ("team", "a@example.com"),
        ("x", "tell me a joke"),
    ],
)
def test_private_values_are_numbered(read, column, value):
    report = read(f"{HEADER},{column}\n0,1,1,{value}\n9,1,1,{value}\n", by=column)
    assert list(report.services) == ["#1"]
    assert value not in as_text(report) + json.dumps(as_json(report))


def test_too_many_services_are_refused(read):
    with pytest.raises(InputError, match="limit of 200 services"):
        read(f"{HEADER},id\n" + "".join(f"{n},1,1,{n}\n" for n in range(300)), by="id")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
@pytest.mark.parametrize("name", ["a[1].csv", "a*.csv", "a?.csv", "it's.csv", "~", "s3:/a.csv", "input_tokens=5/a.csv"])
def test_paths_are_taken_literally(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(LOG)
    (tmp_path / "a1.csv").write_text(LOG + "7,1,1\n")
    assert read_traffic([name]).whole.input.total == 40


def test_no_extension_is_fetched_or_loaded():
    with database(lambda *_: None) as db:
        settings = "current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
        assert db.rows(f"SELECT {settings}", "settings") == [(False, False)]
        loaded = {name for (name,) in db.rows("SELECT extension_name FROM duckdb_extensions() WHERE loaded", "these")}
    assert "httpfs" not in loaded


def test_an_interrupt_stops_a_query_that_would_not_end():
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), database(interrupt) as db:
        db.rows(f"SELECT sum(hash(range)) FROM range({10**15})", "numbers")


def test_no_copy_is_left(read, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    read(LOG.encode("utf-16"))
    with pytest.raises(InputError):
        read(HEADER.encode("utf-16"))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("seed", range(20))
def test_damaged_files_give_a_report_or_a_message(read, seed):
    rng = random.Random(seed)
    content = bytearray((SCENARIOS / "made-up-log.csv").read_bytes()[:600])
    for _ in range(seed + 1):
        content[rng.randrange(len(content))] = rng.choice(b'",;\n\r\0\xff-e9{')
    with suppress(InputError):
        json.dumps(as_json(read(bytes(content))), allow_nan=False)


def test_the_command_prints_the_fixed_keys(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    printed = CliRunner().invoke(main, ["traffic", str(tmp_path / "log.csv"), "--json"]).output
    expected = {"requests": 2, "mean_requests_per_s": 0.02, "peak_requests_per_s": 0.02, "input_tokens": 20}
    assert json.loads(printed).items() >= (expected | {"output_tokens": 2, "prefix_hit_rate": None}).items()
    assert str(tmp_path) not in printed


def test_slow_imports_are_left_until_they_are_needed():
    code = (
        "import sys, planner.cli.main, planner.traffic; assert 'duckdb' not in sys.modules; "
        "planner.traffic.read_traffic(['scenarios/made-up-log.csv']); assert not {'numpy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
