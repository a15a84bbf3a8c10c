"""A calibration still predicts its runs after a refit, however it arrives."""

import random
import shutil

import pandas as pd
import pytest
from support import built, write_yaml

import planner
from planner.calibration.evaluate import tuned
from planner.catalog.catalog import shipped_catalog
from planner.catalog.speed import shipped_fit, tuning_rows
from planner.cli.calibrate import calibrate
from planner.cli.predict import predict
from planner.rules.inputs.coefficients import SpeedTuning, neutral_values
from planner.rules.serving.setups import Setup
from planner.scenario.reference_fit import with_reference

A100 = "A100-80GB-SXM"
RUNS = {
    "models": "llama-3-8b", "gpus": A100, "engine": "sglang", "kv_cache": "bf16", "context": [756, 4256],
    "output_tokens": 256, "users": [1, 8, 48], "tokens_per_second": 1,
}  # fmt: skip
WELL = 0.09  # for the worst run, which the release that made the calibration missed by 8%


@pytest.fixture
def refit(monkeypatch):
    """Every coefficient's base value, and its factor for each generation and engine, moves by up to half again."""
    catalog = shipped_catalog()  # before the fit changes, since it is cached

    def perturb(seed=1):
        draw, coefficients = random.Random(seed), {}
        for scope, row in shipped_fit()["coefficients"].items():
            moved = {name: row.get(name, 1) * 1.5 ** draw.uniform(-1, 1) for name in SpeedTuning.inputs()}
            coefficients[scope] = row | moved
        monkeypatch.setitem(shipped_fit(), "coefficients", coefficients)
        monkeypatch.setitem(catalog, "speed", tuning_rows())

    return perturb


@pytest.fixture
def miss(stored, opened):
    """The largest error in TPOT over the stored runs, when they are a scenario's grid."""

    def worst(path, **overrides):
        grid = planner.evaluate(opened(path, {"grid": RUNS, "compare": None} | overrides)[0]).grid
        predicted = grid.sort_values(["context", "users"]).tpot_ms.to_numpy()
        return abs(predicted / pd.read_csv(stored / "runs.csv").tpot_ms - 1).max()

    return worst


@pytest.fixture(scope="module")
def made_today(stored, tmp_path_factory):
    output = tmp_path_factory.mktemp("calibration") / "ours.yaml"
    calibrate.main([str(stored / "runs.csv"), "-o", str(output)], standalone_mode=False)
    return output


@pytest.fixture(params=["format 1", "today"])
def calibration(request, stored, tmp_path):
    source = request.getfixturevalue("made_today") if request.param == "today" else stored / "calibration.yaml"
    return shutil.copy(source, tmp_path / "ours.yaml")


def test_in_predict(stored, calibration, refit, tmp_path):
    refit()
    arguments = [stored / "runs.csv", "--calibration", calibration, "-o", tmp_path / "out.csv"]
    predict.main(list(map(str, arguments)), standalone_mode=False)
    found = pd.read_csv(tmp_path / "out.csv")
    assert found.predicted_tpot_ms.tolist() == pytest.approx(found.tpot_ms.tolist(), rel=WELL)


def test_by_every_way_into_a_scenario(calibration, refit, miss, pulled, tmp_path):
    plain = write_yaml(tmp_path, {"grid": RUNS}, "plain.yaml")
    named = write_yaml(tmp_path, {"calibration": calibration.name, "grid": RUNS}, "named.yaml")
    book, plain_book = built(tmp_path, named), built(tmp_path, plain, "plain.xlsx")
    ways = [
        named,
        write_yaml(tmp_path, {"extends": named.name}, "over.yaml"),
        write_yaml(tmp_path, {"extends": calibration.name, "grid": RUNS}, "extended.yaml"),
        book,
        pulled(book, tmp_path / "pulled.yaml"),
        pulled(book, tmp_path / "differences.yaml", "--base", plain),
    ]
    before = miss(named)
    refit()
    ways += [pulled(book, tmp_path / "later.yaml"), pulled(book, tmp_path / "later-differences.yaml", "--base", named)]
    refit(seed=2)
    misses = {path.name: miss(path) for path in ways}
    misses |= {f"--set on {path.name}": miss(path, calibration=str(calibration)) for path in (plain, plain_book)}
    assert misses == pytest.approx(dict.fromkeys(misses, before), abs=1e-3)
    assert before < WELL


@pytest.mark.parametrize("name", ["source.yaml", "pulled.yaml", "rolled.yaml", "edited.xlsx"])
def test_in_the_stored_files(stored, refit, miss, name):
    refit()
    assert miss(stored / name) < WELL


def test_a_new_calibration_holds_in_a_scenario_that_keeps_another_fit(made_today, refit, miss, tmp_path):
    """As one does that was pulled from a workbook of another release."""
    refit()
    kept = {scope: row for scope, row in tuning_rows().items() if row}
    refit(seed=2)
    assert miss(write_yaml(tmp_path, {"calibration": str(made_today), "speed": kept, "grid": RUNS})) < WELL


def test_factors_written_by_hand_multiply_the_shipped_coefficients(stored, refit, miss, opened, tmp_path):
    """So the refit here is heavy enough to spoil factors that are not converted."""
    text = (stored / "calibration.yaml").read_text().replace("format: 1\n", "")
    path = write_yaml(tmp_path, text + f"grid: {RUNS}")
    refit()
    assert opened(path)[0].document["speed"]["calibration"]["layer_us"] == 1.675
    assert miss(path) > 2 * WELL


def test_a_correction_changes_one_factor_and_other_gpus_follow_the_refit(stored, refit, opened, pulled, tmp_path):
    grid = RUNS | {"gpus": [A100, "H100-SXM"]}
    base = write_yaml(tmp_path, {"calibration": str(stored / "calibration.yaml"), "grid": grid}, "base.yaml")
    over = pulled(base, tmp_path / "over.yaml", "--base", base, "--set", "speed.calibration.layer_us=3")
    corrected = opened(base)[0].document["speed"]["calibration"]["layer_us"]
    refit()
    below, above = (opened(path)[0].document["speed"]["calibration"] for path in (base, over))
    assert [name for name in below if below[name] != above[name]] == ["layer_us"]
    assert above["layer_us"] / below["layer_us"] == pytest.approx(3 / corrected, rel=0.02)
    plain = write_yaml(tmp_path, {"grid": grid}, "plain.yaml")
    speeds = [planner.evaluate(opened(path)[0]).grid.query("gpu != @A100").tpot_ms.tolist() for path in (over, plain)]
    assert speeds[0] == speeds[1]


def test_one_file_for_stacks_that_have_moved_apart_gets_a_warning(refit, opened, tmp_path):
    gpus = {gpu: {"evidence": "calibrated"} for gpu in (A100, "B200")}
    write_yaml(tmp_path, with_reference({"speed": {"calibration": {"layer_us": 1.5}}, "gpus": gpus}), "two.yaml")
    path = write_yaml(tmp_path, {"calibration": "two.yaml", "grid": RUNS})
    assert opened(path)[1] == []
    refit()
    assert "Calibrate again" in opened(path)[1][0]


@pytest.mark.parametrize("name", ["source.yaml", "edited.xlsx"])
def test_newer_coefficients_leave_one_server_alone_and_are_shipped_beyond_it(stored, opened, name):
    evaluation = planner.evaluate(opened(stored / name, {"grid": RUNS, "compare": None})[0]).evaluation
    own = evaluation[Setup().gpu.name] == A100
    shipped = {name: shipped_fit()["coefficients"]["base"][name] for name in ("network_us", "draft_layers")}
    for coefficient, value in (neutral_values() | shipped).items():
        assert evaluation[tuned(coefficient)][own][0] == pytest.approx(value, rel=1e-4), coefficient


@pytest.mark.parametrize("reference", ["soon", "{base: {layer_us: 0}}", "{base: {layer_sec: 3}}", "{pascal: {}}"])
def test_a_bad_reference_is_refused(tmp_path, reference):
    path = write_yaml(tmp_path, f"grid: {RUNS}\nspeed: {{calibration: {{layer_us: 2}}}}\nrelative_to: {reference}")
    with pytest.raises(planner.InputError, match="line 3: relative_to"):
        planner.load(path)
