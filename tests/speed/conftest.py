import io

import pandas as pd
import pytest

from planner.cli.calibrate import calibrate
from planner.cli.predict import predict


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    """Run `predict` or `calibrate` in a scratch folder, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        {"predict": predict, "calibrate": calibrate}[name].main(list(map(str, arguments)), standalone_mode=False)
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def predicted(tmp_path, run_command):
    """The predictions, without their prefix, for a file's content or for rows over a small default set-up."""

    def predict_runs(runs, *options):
        if isinstance(runs, list):
            runs = pd.DataFrame([{"model": "llama-3-8b", "gpu": "H100-SXM"} | row for row in runs]).to_csv(index=False)
        (tmp_path / "runs.csv").write_bytes(runs if isinstance(runs, bytes) else runs.encode())
        run_command("predict", "runs.csv", "-o", "out.csv", *options)
        table = pd.read_csv(io.BytesIO((tmp_path / "out.csv").read_bytes()))
        return table.filter(regex="^predicted_").rename(columns=lambda name: name.removeprefix("predicted_"))

    return predict_runs
