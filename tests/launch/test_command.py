"""`planner launch` prints what the sizing assumes."""

import re
import subprocess

import pytest
from click.testing import CliRunner
from support import SCENARIOS, write_yaml

import planner
from planner.cli.main import main

PLAN = SCENARIOS / "quarterly-plan.yaml"
GRID = """
grid: {models: [deepseek-r1, llama-3.3-70b], gpus: [H200, L4], context: 8k, users: 4000, engine: [vllm, sglang, trtllm]}
"""


def launch(*arguments):
    return CliRunner().invoke(main, ["launch", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(("row", "size_flag"), [(1, "--data-parallel-size"), (2, "--attn-dp-size")])
def test_a_split_row_has_the_replicas_that_were_sized(tmp_path, row, size_flag):
    path, sets = write_yaml(tmp_path, GRID), {"grid.serving": "split", "grid.layout": "EP 32", "grid.draft_tokens": 2}
    sized = planner.evaluate(planner.load(path, sets)).grid.iloc[row - 1]
    text = launch(path, row, *(f"--set={key}={value}" for key, value in sets.items())).stdout
    pools = re.findall(r"# (Prefill|Decode): run (\d+) replicas?, each of (\d+) GPUs", text)
    gpus = {pool: int(replicas) * int(each) for pool, replicas, each in pools}
    assert gpus == {"Prefill": sized.prefill_gpus, "Decode": sized.decode_gpus}
    assert f"{size_flag} 32" in text
    assert subprocess.run(["bash", "-n"], input=text, text=True).returncode == 0


def test_a_service_is_launched_for_one_region():
    sets = {"services.support-chat.layout": "TP 4"}
    sizing = planner.evaluate(planner.load(PLAN, sets)).sizing.set_index(["service", "quarter"])
    text = launch(PLAN, "support-chat", "2027-Q2", "--set", "services.support-chat.layout=TP 4").stdout
    assert text.startswith("# support-chat in 2027-Q2, in each of its 2 regions\n")
    assert f"{sizing.replicas['support-chat', '2027-Q2'] / 2:.0f} replicas, each of 4 GPUs" in text
    assert "--tensor-parallel-size 4" in text


@pytest.mark.parametrize(
    ("service", "cause"),
    [
        ("{fixed_gpus: 8, gpus: h100}", "is a fixed number of GPUs"),
        ("{api: OpenAI/gpt-5.4-mini, requests_per_second: 1}", "is bought by the token"),
        ("{model: llama-3-8b, gpus: h100, requests_per_second: 0}", "has no demand"),
        ("{model: llama-3-8b, gpus: h100, requests_per_second: 1, tokens_per_second: 9000}", "cannot be served. Speed"),
        ("{gpus: h100, requests_per_second: 1, measured: {requests_per_second: 1, gpus: 1}}", "names no model"),
        (
            "{model: llama-3-8b, gpus: h100, requests_per_second: 1, measured: {requests_per_second: 1, gpus: 1}}",
            "is sized by its load test",
        ),
    ],
)
def test_a_service_with_no_server_to_start_says_why(tmp_path, service, cause):
    done = launch(
        write_yaml(tmp_path, f"plan: {{start: 2027-Q1, quarters: 1}}\norders: []\nservices: {{it: {service}}}")
    )
    assert done.exit_code == 2
    assert f"it in 2027-Q1 {cause}" in done.stderr


@pytest.mark.parametrize(("words", "cause"), [(["3"], "not for 'trtllm'"), (["deepseek-r1", "L4"], "cannot be served")])
def test_a_row_with_no_command_says_why(tmp_path, words, cause):
    done = launch(write_yaml(tmp_path, GRID), *words)
    assert done.exit_code == 2
    assert cause in done.stderr
