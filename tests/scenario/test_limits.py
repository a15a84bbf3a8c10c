"""Input past a stated limit is refused, under a cap on memory and processor time."""

import subprocess
import sys
import zipfile

import pytest
from support import write_yaml

resource = pytest.importorskip("resource")
MOST_BYTES, MOST_SECONDS = 2**30, 20
GRID = "grid: {models: llama-3-8b, gpus: L4, context: 2k, users: 4}\n"
PLAN = "plan: {start: 2027-Q1}\nservices: {job: {gpus: L4, fixed_gpus: 8}}\n"


def numbers(count):
    return str(list(range(1000, 1000 + count)))


def refusal(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (2 * MOST_BYTES, 2 * MOST_BYTES))

    run = subprocess.run(
        [sys.executable, "-m", "planner", *arguments], cwd=folder, capture_output=True, text=True, preexec_fn=cap
    )
    assert run.returncode == 2
    assert "Traceback" not in run.stderr
    return run.stderr


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("build", GRID + "# padding\n" * 300_000, "limit of 2 MiB"),
        ("build", "title: " + "[" * 100_000, "nesting"),
        (
            "build",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(15)),
            "300,000 values",
        ),
        (
            "build",
            GRID.replace("2k", numbers(3000)).replace(" 4}", f" {numbers(3000)}}}"),
            "past the limit of 5,000,000",
        ),
        ("build", GRID.replace("2k", numbers(300)).replace(" 4}", f" {numbers(300)}}}"), "planner table"),
        ("build", PLAN.replace("Q1}", "Q1, quarters: 1e9}"), "at most 40"),
        (
            "batch",
            PLAN + f"sweep: {{assumptions.exchange_rate: {numbers(999)}, prices.L4.purchase: {numbers(999)}}}",
            "limit of 100,000",
        ),
    ],
    ids=["size", "nesting", "aliases", "rows", "live rows", "quarters", "cases"],
)
def test_scenarios(tmp_path, command, text, message):
    assert message in refusal(tmp_path, command, write_yaml(tmp_path, text))


def test_a_workbook_that_unpacks_to_too_much(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/sharedStrings.xml", b" " * 50_000_000)
    assert "unpacks to more than the limit" in refusal(tmp_path, "build", "big.xlsx")
