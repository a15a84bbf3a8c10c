"""The arguments that `predict` and `calibrate` share: files of runs, and the set-up that they ran on."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

import click

from planner.cli.options import PATH

_PARAMETERS = (
    click.argument("files", metavar="RUNS...", nargs=-1, required=True, type=PATH),
    click.option("--model", help="A catalog name, a path to a config.json, or a Hugging Face id."),
    click.option("--gpu", help="Such as H100-SXM."),
    click.option("--tp", metavar="N", help="GPUs that share each layer."),
    click.option("--pp", metavar="N", help="Pipeline stages."),
    click.option("--ep", metavar="yes|no", help="Whether each GPU holds whole experts."),
    click.option("--dp-attention", metavar="yes|no", help="Whether each GPU has requests of its own."),
    click.option("--replicas", metavar="N", help="Copies of the model that shared the load evenly."),
    click.option("--engine", help="vllm, sglang or trtllm."),
    click.option("--weights", help="Such as fp8. By default, as the model is stored."),
    click.option("--kv-cache", help="bf16 or fp8."),
    click.option("--prefix-hit-rate", metavar="SHARE", help="The share of each prompt that was already cached."),
    click.option("--prefill-workers", metavar="N", help="In split serving, the replicas that only read prompts."),
    click.option("--prefill-gpus", metavar="N", help="The GPUs of all those replicas."),
    click.option("--prefill-tp", metavar="N", help="The GPUs of one of them. By default, as --tp."),
    click.option("--prefill-ep", metavar="yes|no", help="As --ep, for them."),
    click.option("--prefill-dp-attention", metavar="yes|no", help="As --dp-attention, for them."),
    click.option("--decode-workers", metavar="N", help="The replicas that write answers, each laid out as --tp says."),
    click.option("--decode-gpus", metavar="N", help="The GPUs of all those replicas."),
    click.option("--speculative", metavar="METHOD", help="none, or a method of speculative decoding such as mtp."),
    click.option("--draft-tokens", metavar="N", help="Tokens guessed ahead in a step, without the sure one."),
    click.option("--accepted-tokens", metavar="MEAN", help="Tokens gained in a step, with the sure one."),
    click.option("--date", metavar="YYYY-MM-DD", help="When it ran. Older engines were slower at mixtures of experts."),
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def given_setup(options: Mapping[str, str | None]) -> dict[str, str]:
    """By column. A model's path is made absolute, since a file's own paths start from its folder.

    Links are not followed: in Hugging Face's cache, the file that names a model's format lies beside the link.
    """
    given = {name: value for name, value in options.items() if value}
    if "model" in given and os.path.exists(given["model"]):  # noqa: PTH110 - Path's raises for an overlong name
        given["model"] = str(Path(given["model"]).absolute())
    return given
