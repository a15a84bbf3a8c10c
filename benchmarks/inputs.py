"""The scenarios that the benchmarks time."""

from pathlib import Path

import yaml

README_PLAN = Path(__file__).parent.parent / "scenarios" / "quarterly-plan.yaml"
MODELS = [
    "llama-3.1-8b", "llama-3.3-70b", "llama-3.1-405b", "qwen3-32b", "qwen3-235b-a22b",
    "deepseek-r1", "gpt-oss-120b", "gemma-3-27b", "qwen3.5-35b-a3b", "mistral-small-24b",
]  # fmt: skip
GPUS = ["L4", "L40S", "RTX-PRO-6000", "A100-80GB-SXM", "H100-SXM", "H200-SXM", "B200", "GB200", "MI300X", "MI355X"]
PLAN_GPUS = ["H100-SXM", "H200-SXM", "B200", "MI300X"]
WORKLOADS = ["chat", "rag", "coding", "search"]


def grid(contexts: int, user_counts: int) -> dict:
    """Ten models on ten GPUs."""
    context = [1024 + step * (32_768 // contexts) for step in range(contexts)]
    users = [1 + step * step * (2500 // user_counts**2 or 1) for step in range(user_counts)]
    return {"grid": {"models": MODELS, "gpus": GPUS, "context": context, "users": users}}


def plan(services: int) -> dict:
    """Twelve quarters, with every service allowed on four GPUs, and orders to propose."""
    return {
        "plan": {"start": "2027-Q1", "quarters": 12},
        "services": {
            f"service-{number}": {
                "team": f"team-{number % 7}",
                "model": MODELS[number % len(MODELS)],
                "weights": "fp8",
                "gpus": PLAN_GPUS,
                "workload": WORKLOADS[number % len(WORKLOADS)],
                "ttft_seconds": 10,
                "requests_per_second": 2 + number * 7 % 40,
                "growth": f"{number * 3 % 17 - 2}%",
            }
            for number in range(services)
        },
    }


def sweep(cases: int) -> dict:
    prices = [round(2 + step * 20 / cases, 4) for step in range(cases // 10)]
    values = {"prices.H100-SXM.on_demand": prices, "assumptions.demand_change": [f"{5 * step}%" for step in range(10)]}
    scenario = yaml.safe_load(README_PLAN.read_text(encoding="utf-8"))
    return scenario | {"what_if": None, "sweep": values}


def saved(scenario: dict, path: Path) -> Path:
    path.write_text(yaml.safe_dump(scenario, sort_keys=False), encoding="utf-8")
    return path
