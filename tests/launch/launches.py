"""Deployments to write commands for, and a shell that says what those commands would be given."""

import json
import re
import shlex
import subprocess
import sys

from planner.launch import Hardware, Launch, Pool, ServedModel, command_lines

H100 = Hardware(name="H100-SXM", generation="hopper", memory_gib=80.45, gpus_per_node=8, scale_up_domain=8)
A100 = Hardware(name="A100", generation="ampere", memory_gib=80.45, gpus_per_node=8, scale_up_domain=8)
B200 = Hardware(name="B200", generation="blackwell", memory_gib=179, gpus_per_node=8, scale_up_domain=8)
GB200 = Hardware(name="GB200", generation="blackwell", memory_gib=185, gpus_per_node=4, scale_up_domain=72)
MI300X = Hardware(name="MI300X", generation="cdna3", memory_gib=192, gpus_per_node=8, scale_up_domain=8)
DENSE = ServedModel(name="dense", checkpoint="org/dense", stored_format="bf16")
SPARSE = ServedModel(name="sparse", checkpoint="org/sparse", stored_format="fp8", experts=256, prediction_layers=1)
PROGRAMS = ("vllm", "sglang", "vllm-router", "sglang-router")


def pool(tp=1, **keys):
    return Pool(**{"replicas": 1, "tp": tp, "most_requests": 64, "weights_and_cache_gib": 68.0} | keys)


def wide(gpus, **keys):
    return pool(gpus, dp_attention=True, whole_experts=True, **keys)


def launch(engine, decode=None, **keys):
    usual = {"model": DENSE, "gpu": H100, "weights": "stored", "kv_cache": "bf16", "max_model_len": 4096}
    usual |= {"memory_utilization": 0.92, "step_tokens": 8192}
    return Launch(engine=engine, decode=decode or pool(), **usual | keys)


def commands(engine, decode=None, **keys):
    """Each command's flags with their values. Its variables are there too, and its first words are under ""."""
    found = []
    for line in command_lines(launch(engine, decode, **keys)).replace("\\\n", "").splitlines():
        if not (words := shlex.split(line, comments=True)):
            continue
        flags = {}
        while "=" in words[0]:
            name, value = words.pop(0).split("=", 1)
            flags[name] = value
        flag = ""
        for word in words:
            if word.startswith("--"):
                flag = word
                flags.setdefault(flag, "")
            else:
                flags[flag] = f"{flags.get(flag, '')} {word}".strip()
        found.append(flags)
    return found


def run_in_bash(text, folder, fill=True):
    """The arguments of each command, with a function in each program's place and each variable set to its name."""
    echo = shlex.join([sys.executable, "-I", "-S", "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"])
    stubs = "".join(f'{program}() {{ {echo} "$@"; }}\n' for program in PROGRAMS)
    variables = {name: f"a {name}" for name in re.findall(r"\$\{(\w+):\?\}", text)} if fill else {}
    done = subprocess.run(["bash", "-ec", stubs + text], env=variables, cwd=folder, capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr
