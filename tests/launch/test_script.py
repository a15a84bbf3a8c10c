"""The text as a whole: what a shell makes of it, and what is refused."""

import subprocess
from dataclasses import replace

import pytest
from launch.launches import DENSE, GB200, H100, SPARSE, launch, pool, run_in_bash, wide

from planner.errors import InputError
from planner.launch import command_lines

ENGINES = pytest.mark.parametrize("engine", ["vllm", "sglang"])
LAYOUTS = [
    *(pool(tp, whole_experts=whole) for tp in (1, 2, 4, 8, 16) for whole in (False, True)),
    *(pool(tp, pp=pp, whole_experts=whole) for tp, pp in ((1, 2), (8, 2), (8, 4)) for whole in (False, True)),
    *(wide(gpus) for gpus in (4, 8, 16, 32, 64)),
]


@ENGINES
def test_bash_accepts_every_layout(engine):
    texts = [
        command_lines(launch(engine, **pools, model=SPARSE, gpu=gpu, draft_tokens=2, weights=weights))
        for layout in LAYOUTS
        for pools in ({"decode": layout}, {"decode": wide(16, replicas=3), "prefill": layout})
        for gpu in (H100, GB200)
        for weights in ("stored", "nvfp4")
    ]
    subprocess.run(["bash", "-n"], input="".join(texts), text=True, check=True)


@ENGINES
def test_variables_stay_one_word_and_must_be_set(engine, tmp_path):
    text = command_lines(launch(engine, pool(16), prefill=pool(8), weights="int4", draft_tokens=1))
    ran, errors = run_in_bash(text, tmp_path)
    assert not errors
    assert {"a MODEL", "a DRAFT_MODEL", "8100"} <= set(ran[0])
    assert "http://a DECODE_1" in ran[-1]
    ran, errors = run_in_bash(text, tmp_path, fill=False)
    assert not ran
    assert "MODEL" in errors


@ENGINES
@pytest.mark.parametrize("weights", ["stored", "int4"])
def test_a_users_text_is_never_run(engine, weights, tmp_path):
    path = """my models/it's "$(touch a)" `touch b`; touch c # \\"""
    model = replace(DENSE, name="x\ntouch d\r\x1b[2J\u2028", checkpoint=path)
    text = command_lines(launch(engine, model=model, gpu=replace(H100, name="\ntouch e"), weights=weights))
    (arguments,), errors = run_in_bash(text, tmp_path)
    assert not errors
    assert not list(tmp_path.iterdir())
    assert (path if weights == "stored" else "a MODEL") in arguments
    assert text.replace("\n", "").isprintable()


def test_a_path_is_not_taken_for_an_option():
    assert "vllm serve ./--help " in command_lines(launch("vllm", model=replace(DENSE, checkpoint="--help")))


@ENGINES
@pytest.mark.parametrize(("model", "weights"), [(DENSE, "int8"), (DENSE, "nvfp4"), (DENSE, "mxfp4"), (SPARSE, "bf16")])
def test_another_format_needs_another_checkpoint(engine, model, weights):
    text = command_lines(launch(engine, model=model, weights=weights))
    assert f"A checkpoint in {weights} is needed" in text
    assert '"${MODEL:?}"' in text
    assert "--quantization" not in text


def test_comments_say_what_to_run_where():
    text = command_lines(launch("sglang", wide(32, replicas=40), prefill=pool(2), model=SPARSE, gpu=GB200))
    assert "# sparse on 1,282 x GB200, for SGLang 1.0.1." in text
    assert "# Prefill: run 1 replica of 2 GPUs on one server." in text
    assert "CUDA_VISIBLE_DEVICES, PORT, BOOTSTRAP_PORT" in text
    assert "# Decode: run 40 replicas, each of 32 GPUs on 8 servers." in text
    assert "one rack" in text
    assert "# Add a --decode line for each of the other 8." in text
    assert "# Set MODEL" in command_lines(launch("vllm", model=replace(DENSE, checkpoint="")))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"engine": "trtllm"}, "for vllm and sglang, but not for 'trtllm'"),
        ({"model": replace(DENSE, checkpoint="a\nb")}, "not a checkpoint"),
        ({"model": replace(DENSE, encoder=True), "draft_tokens": 1}, "An encoder"),
        ({"model": replace(DENSE, encoder=True), "prefill": pool()}, "An encoder"),
        ({"decode": pool(replicas=0)}, "nothing to launch"),
        ({"decode": wide(8)}, "0 experts"),
        ({"decode": pool(9)}, "9 GPUs does not divide evenly over 2 servers"),
        ({"decode": pool(4), "prefill": pool(6)}, "from TP 6 to TP 4"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(InputError, match=message):
        command_lines(launch(**{"engine": "vllm"} | keys))
