"""Time the planner side by side with its yardsticks: python benchmarks/run.py [NAME...]

Needs the `dev` extra, LibreOffice, and `pip install --no-deps llm-analysis fire termcolor`. Each figure is the best of
several runs, and the two sides of a ratio take turns.
"""

import compileall
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import inputs
import openpyxl
import xlsxwriter

import planner

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support import saved_by_libreoffice, soffice

RUNS = 5
PLANNER = Path(sys.executable).with_name("planner")
CONFIGURATIONS = 3000
FOLDER = Path(tempfile.mkdtemp())
BOOK = FOLDER / "book.xlsx"


def best_seconds(*jobs: Callable[[], object], runs: int = RUNS) -> list[float]:
    best = [float("inf")] * len(jobs)
    for _ in range(runs):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def process(*command: object) -> float:
    """Run a command, and return the peak memory of its largest process in MB."""
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=FOLDER)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return usage.ru_maxrss * 1024 / 1e6


def report(name: str, figures: str, goal: str) -> None:
    print(f"{name}: {figures} (goal: {goal})", flush=True)


def grid() -> None:
    logging.disable(logging.CRITICAL)
    from llm_analysis import analysis, config

    model = config.get_model_config_by_name("NousResearch_Llama-2-7b-hf")
    gpu, dtype = config.get_gpu_config_by_name("a100-sxm-80gb"), config.get_dtype_config_by_name("w16a16e16")

    def theirs() -> None:
        for step in range(CONFIGURATIONS):
            analysis.LLMAnalysis(model, gpu, dtype, config.ParallelismConfig()).inference(4, 512 + step, 32)

    path = inputs.saved(inputs.grid(200, 50), FOLDER / "million.yaml")
    peak_mb = process(sys.executable, "-c", f"import planner; planner.evaluate(planner.load('{path}'))")
    scenario = planner.load(path)
    ours_s, theirs_s = best_seconds(lambda: planner.evaluate(scenario), theirs)
    rate = CONFIGURATIONS / theirs_s
    figures = f"{ours_s:.2f} s, {1e6 / ours_s / rate:.0f} times llm-analysis's {rate:,.0f} a second, {peak_mb:.0f} MB"
    report("A million grid rows", figures, "500 times, 1,500 MB")
    frame = planner.evaluate(scenario).grid[["model", "gpu", "context", "users"]]
    shuffled = frame.sample(frac=1, random_state=0)
    in_order_s, shuffled_s = best_seconds(lambda: planner.size(frame), lambda: planner.size(shuffled), runs=3)
    report("The same rows through planner.size", f"{in_order_s:.2f} s, or {shuffled_s:.2f} s if shuffled", "none")


def workbook() -> None:
    path = inputs.saved(inputs.grid(4, 5), FOLDER / "workbook.yaml")

    def ours() -> None:
        planner.write_workbook(planner.evaluate(planner.load(path)), BOOK)

    ours()
    formulas, values = (openpyxl.load_workbook(BOOK, data_only=flag) for flag in (False, True))
    sheets = [
        [
            (row - 1, column - 1, cell.value, cell.data_type == "f", stored.cell(row, column).value)
            for (row, column), cell in sheet._cells.items()
            if cell.value is not None
        ]
        for sheet, stored in zip(formulas, values, strict=True)
    ]
    del formulas, values

    def theirs() -> None:
        with xlsxwriter.Workbook(FOLDER / "theirs.xlsx") as book:
            for cells in sheets:
                sheet = book.add_worksheet()
                for row, column, content, is_formula, value in cells:
                    if is_formula:
                        sheet.write_formula(row, column, content, None, "" if value is None else value)
                    else:
                        sheet.write(row, column, content)

    ours_s, theirs_s = best_seconds(ours, theirs, runs=3)
    against = f"{theirs_s / ours_s:.1f} times as fast as XlsxWriter's {theirs_s:.2f} s"
    figures = f"{sum(map(len, sheets)):,} cells in {ours_s:.2f} s, {against}"
    report("A workbook of 2,000 grid rows", figures, "20 times, 500,000 cells")


def commands() -> None:
    build_s, imports_s, help_s, pandas_s = best_seconds(
        lambda: process(PLANNER, "build", inputs.README_PLAN, "-o", BOOK),
        lambda: process(sys.executable, "-c", "import pandas, openpyxl"),
        lambda: process(PLANNER, "--help"),
        lambda: process(sys.executable, "-c", "import pandas"),
    )
    report(
        "Building the README's plan",
        f"{build_s:.2f} s, {build_s / imports_s:.1f} times importing pandas and openpyxl",
        "4 times",
    )
    report("planner --help", f"{help_s:.2f} s, {help_s / pandas_s:.2f} of importing pandas", "under 1")


def recalculate(path: Path) -> None:
    """Open a workbook and recalculate all of it. Only its first sheet is written out."""
    soffice(path, "csv")


def recalculation() -> None:
    process(PLANNER, "build", inputs.README_PLAN, "-o", BOOK)
    openpyxl.Workbook().save(empty := FOLDER / "empty.xlsx")
    plan_s, empty_s = best_seconds(lambda: recalculate(BOOK), lambda: recalculate(empty))
    report(
        "LibreOffice on the README's plan", f"{plan_s:.2f} s, {plan_s / empty_s:.1f} times an empty workbook", "2 times"
    )


def large_plan() -> None:
    path = inputs.saved(inputs.plan(50), FOLDER / "plan.yaml")
    build_s, calc_s = best_seconds(
        lambda: process(PLANNER, "build", path, "-o", BOOK), lambda: recalculate(BOOK), runs=3
    )
    report(
        "50 services over 12 quarters",
        f"{build_s:.2f} s, {build_s / calc_s:.2f} of LibreOffice's {calc_s:.2f} s",
        "under 1",
    )


def hard_plans() -> None:
    """These two are in the reference material, if that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared/faults/inputs"
    if not folder.is_dir():
        return
    hundred = folder / "hundred-services.yaml"
    usual_s, *others_s = best_seconds(
        lambda: process(PLANNER, "build", inputs.README_PLAN, "-o", BOOK),
        lambda: process(PLANNER, "build", folder / "hard-limits.yaml", "-o", BOOK),
        lambda: process(PLANNER, "diff", hundred, hundred, "--set", "services.*.growth=20%"),
        runs=2,
    )
    for name, seconds in zip(("Building a plan with hard limits", "A diff of 100 services"), others_s, strict=True):
        report(name, f"{seconds:.1f} s, {seconds / usual_s:.1f} builds of the README's plan", "10 builds")


def batch() -> None:
    path = inputs.saved(inputs.sweep(1000), FOLDER / "sweep.yaml")
    batch_s, build_s = best_seconds(
        lambda: process(PLANNER, "batch", path, "--summary-only", "--hold-orders"),
        lambda: process(PLANNER, "build", path),
        runs=2,
    )
    report("1,000 cases", f"{batch_s:.1f} s, {batch_s / build_s:.1f} times one build", "30 times")


def growth() -> None:
    for name, small, large, command in (
        ("grid rows, as a table", inputs.grid(20, 50), inputs.grid(200, 50), ["table", "grid", "-o", "grid.parquet"]),
        ("grid rows, as a workbook", inputs.grid(4, 5), inputs.grid(40, 5), ["build"]),
        ("services", inputs.plan(50), inputs.plan(500), ["build"]),
        ("cases", inputs.sweep(100), inputs.sweep(1000), ["batch", "--summary-only", "--hold-orders"]),
    ):
        figures = []
        for scenario in (small, large):
            path, start = inputs.saved(scenario, FOLDER / "growth.yaml"), time.perf_counter()
            peak_mb = process(PLANNER, command[0], path, *command[1:])
            figures.append((time.perf_counter() - start, peak_mb))
        (small_s, small_mb), (large_s, large_mb) = figures
        report(
            f"Ten times the {name}",
            f"{large_s:.1f} s, {large_s / small_s:.1f} times; {large_mb:.0f} MB, {large_mb / small_mb:.1f} times",
            "12 times",
        )


def reading() -> None:
    for name, path in (
        ("the README's plan", inputs.README_PLAN),
        ("2,000 grid rows", inputs.saved(inputs.grid(4, 5), FOLDER / "grid.yaml")),
    ):
        process(PLANNER, "build", path, "-o", BOOK)
        saved = saved_by_libreoffice(BOOK)
        (pull_s,) = best_seconds(lambda saved=saved: process(PLANNER, "pull", saved, "-o", "pulled.yaml"), runs=2)
        report(f"Pulling {name}, as saved by LibreOffice", f"{pull_s:.1f} s", "none")


BENCHMARKS = {
    job.__name__: job
    for job in (commands, recalculation, large_plan, hard_plans, batch, growth, reading, grid, workbook)
}

if __name__ == "__main__":
    compileall.compile_dir(Path(planner.__file__).parent, quiet=1)  # as installing the package does
    for chosen in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[chosen]()
