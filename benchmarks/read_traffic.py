"""Time `planner traffic` beside pandas on a made-up log, each as a whole process, and measure its memory.

python benchmarks/read_traffic.py [--requests 5000000] [--runs 5] [--no-pandas] [--sessions] [--format csv]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

WEEK_US = 7 * 24 * 3600 * 10**6
TURNS_A_SESSION = 4
PANDAS = "import sys, pandas; pandas.to_datetime(pandas.read_csv(sys.argv[1])['timestamp'])"
DUCKDB = "import sys, duckdb; duckdb.execute('SET enable_progress_bar = false'); duckdb.execute(sys.argv[1])"
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


def write_log(path: Path, requests: int, sessions: bool) -> None:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    session = f", 'session-' || i // {TURNS_A_SESSION} AS session_id" if sessions else ""
    rows = (
        f"SELECT strftime(TIMESTAMP '2026-09-07' + to_microseconds(((i + random()) * {WEEK_US / requests})::BIGINT), "
        f"'%Y-%m-%d %H:%M:%S.%f') AS timestamp, exp(5 + 4 * random())::INT AS input_tokens, "
        f"exp(3 + 4 * random())::INT AS output_tokens{session} FROM range({requests}) AS numbers(i)"
    )
    subprocess.run([sys.executable, "-c", DUCKDB, f"COPY ({rows}) TO '{path}'"], check=True)


def measured(arguments: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_BYTES / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-pandas", action="store_true")
    parser.add_argument("--sessions", action="store_true", help="add a column of conversations")
    parser.add_argument("--format", choices=["csv", "csv.gz", "jsonl", "parquet"], default="csv")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = Path(folder, f"log.{options.format}")
        write_log(path, options.requests, options.sessions)
        commands = {"planner": ["-m", "planner", "traffic", str(path), "--json"]}
        if not options.no_pandas and options.format.startswith("csv"):
            commands["pandas"] = ["-c", PANDAS, str(path)]
        runs = [{name: measured(command) for name, command in commands.items()} for _ in range(options.runs)]
    for name in commands:
        clock_s, processor_s, memory_mb = zip(*(run[name] for run in runs), strict=True)
        print(
            f"{name:8} median {median(clock_s):.2f} s ({min(clock_s):.2f} to {max(clock_s):.2f}), "
            f"{median(processor_s):.2f} s of processor time, {max(memory_mb):,.0f} MB"
        )
    if "pandas" in commands:
        print(f"median ratio {median(run['planner'][0] / run['pandas'][0] for run in runs):.2f}")


if __name__ == "__main__":
    main()
