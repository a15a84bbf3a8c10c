"""The file itself: nothing that makes Excel offer a repair, users' text as text, and nobody's work lost."""

import errno
import json
import re
import subprocess
import sys
import time
import zipfile
from itertools import combinations
from xml.etree.ElementTree import fromstring

import openpyxl
import pytest
from openpyxl.utils import FORMULAE
from support import (
    ENGINES,
    SCENARIOS,
    built,
    cells_named,
    disagreements,
    edited,
    formulas,
    recalculated,
    result_of,
    stored_values,
    write_yaml,
)

import planner
from planner.workbook.readback.record import RECORD_NAME, Record

GRID = {"grid": {"models": "llama-3-8b", "gpus": "L4", "context": "2k", "users": 4}}
AWKWARD = ["=1+1", "@me", 'say "hi" & <b>', "a*", "a?", "ab", "~*", "🚀 模型", "_x000D_", "2027", "#N/A", "-x"]
AWKWARD_SCENARIO = {
    "title": '=HYPERLINK("x") & \x07\uffff 🚀',
    "models": {name: {"base": "llama-3.2-1b", "layers": 2 + index} for index, name in enumerate(AWKWARD)},
    "gpus": {name: {"base": "L4", "memory_gib": 10 + index} for index, name in enumerate(AWKWARD)},
    "prices": {name: {"on_demand": 1 + index} for index, name in enumerate(AWKWARD)},
    "grid": {"models": AWKWARD, "gpus": AWKWARD[3:6], "context": "2k", "users": 400},
    "plan": {"start": "2027-Q1", "quarters": 2},
    "services": {name: {"team": name, "model": name, "gpus": name, "requests_per_second": 9} for name in AWKWARD},
    "orders": [],
}
ADDRESS = re.compile(r"[A-Z]{1,3}\d+|R\d*(C\d*)?|C\d*", re.IGNORECASE)
NEWER_FUNCTIONS = {"_xlfn.MINIFS", "_xlfn.MAXIFS", "_xlfn.TEXTJOIN"}


@pytest.mark.parametrize(
    "scenario", [AWKWARD_SCENARIO, SCENARIOS / "quarterly-plan.yaml", GRID], ids=["awkward", "plan", "grid"]
)
def test_nothing_would_make_excel_offer_a_repair(tmp_path, scenario):
    path = built(tmp_path, scenario)
    with zipfile.ZipFile(path) as package:
        for name in package.namelist():
            root = fromstring(package.read(name))  # well formed, and with no forbidden character
            assert not {value.text for value in root.iterfind(".//{*}c/{*}v")} & {"nan", "inf", "-inf"}
            assert all(len(text.text or "") <= 32_767 for text in root.iterfind(".//{*}t"))
    book = openpyxl.load_workbook(path)
    assert len({name.lower() for name in [*book.sheetnames, "History"]}) == len(book.sheetnames) + 1
    assert len({name.lower() for name in book.defined_names}) == len(book.defined_names)
    assert not any(ADDRESS.fullmatch(name) or len(name) > 255 for name in book.defined_names)
    for sheet in book:
        assert re.fullmatch(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')", sheet.title)
        assert not sheet.tables
        assert all(first.isdisjoint(second) for first, second in combinations(sheet.merged_cells.ranges, 2))
        assert len(str(sheet.oddFooter)) <= 255
        for rule in sheet.data_validations.dataValidation:
            assert rule.showErrorMessage
            assert max(len(rule.formula1), len(rule.prompt), len(rule.error) + 30) <= 255
            assert len(rule.promptTitle) <= 32
    for formula in set(formulas(path).values()):
        assert all(len(text) <= 255 for text in re.findall(r'"([^"]*)"', formula))
        code = re.sub(r'"[^"]*"', "", formula)
        assert set(re.findall(r"([\w.]+)\(", code)) <= FORMULAE | NEWER_FUNCTIONS
        assert len(formula) <= 400
        assert code.count("(") <= 64


def test_every_input_has_validation_and_no_formula(tmp_path):
    inputs = 0
    for sheet in openpyxl.load_workbook(built(tmp_path, SCENARIOS / "quarterly-plan.yaml")):
        validated = {
            cell for rule in sheet.data_validations.dataValidation for area in rule.sqref for cell in area.cells
        }
        styled = {place for place, cell in sheet._cells.items() if cell.style == "Input"}
        assert styled == validated, sheet.title
        assert all(sheet._cells[place].data_type != "f" for place in styled)
        inputs += len(styled)
    assert inputs > 1000


@pytest.mark.parametrize("engine", ENGINES[1:])
def test_awkward_names_still_look_up_correctly(tmp_path, engine):
    book = built(tmp_path, AWKWARD_SCENARIO)
    computed = {place: value for place, value in recalculated(book, engine).items() if "x000D" not in str(value)}
    assert disagreements(computed, book) == []


def test_users_text_stays_text(tmp_path):
    path = built(tmp_path, AWKWARD_SCENARIO)
    book = openpyxl.load_workbook(path)
    for cell in (book["Summary"]["A1"], *cells_named(book, "service_name")[:2], cells_named(book, "axis_model")[0]):
        assert (cell.data_type, cell.quotePrefix) == ("s", True)
    assert not any("HYPERLINK" in formula or "@me" in formula for formula in formulas(path).values())
    assert list(planner.load(path).document["services"]) == AWKWARD


def test_a_workbook_holds_no_local_path_and_needs_no_other_file(tmp_path):
    config = tmp_path / "secret-folder" / "mine" / "config.json"
    config.parent.mkdir(parents=True)
    sizes = {
        "hidden_size": 256,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "intermediate_size": 512,
        "vocab_size": 99,
    }
    config.write_text(json.dumps({"model_type": "llama", "max_position_embeddings": 4096} | sizes))
    scenario = {
        "models": {"thin": {"base": str(config), "kv_heads": 1}},
        "grid": GRID["grid"] | {"models": [str(config), "thin"]},
        "what_if": {"other": {"grid.models": str(config)}},
    }
    path = built(tmp_path, scenario)
    config.unlink()
    record = Record.from_chunks(cell.value for cell in cells_named(openpyxl.load_workbook(path), RECORD_NAME))
    with zipfile.ZipFile(path) as package:
        assert "secret-folder" not in str(record) + str([package.read(name) for name in package.namelist()])
    assert planner.evaluate(planner.load(path)).grid.kv_gib.tolist() == [2**-6, 2**-8]


def test_a_brief_holds_values_and_nothing_else(tmp_path):
    result = planner.evaluate(planner.load(SCENARIOS / "quarterly-plan.yaml", {"prices.B200.on_demand": 7.4321}))
    planner.write_workbook(result, path := tmp_path / "brief.xlsx", brief=True)
    book = openpyxl.load_workbook(path)
    assert (book.sheetnames, formulas(path), dict(book.defined_names)) == (["Summary", "By quarter"], {}, {})
    assert stored_values(path)["Summary", 7, 3] == float(f"{result.costs.cash.sum():.2g}")
    with zipfile.ZipFile(path) as package:
        assert not re.search(b"7.4321|llama", b"".join(package.read(name) for name in package.namelist()))


def test_a_brief_names_no_service_and_gives_away_no_price(tmp_path):
    scenario = {
        "assumptions": {"use_after_plan": "100%"},
        "plan": {"start": "2027-Q1", "terms": "reserved_3y"},
        "services": {"nightjar": {"gpus": "H100-SXM", "fixed_gpus": 24}},
        "prices": {"H100-SXM": {"on_demand": 3.61, "reserved_3y": 2.37}},
    }
    planner.write_workbook(result_of(tmp_path, scenario), path := tmp_path / "brief.xlsx", brief=True)
    with zipfile.ZipFile(path) as package:
        text = "".join(package.read(name).decode() for name in package.namelist())
    assert "nightjar" not in text
    # A quarter is 24 × 2,190 hours × $2.37 = $124,567, and the order 12 times that. The year is $498,269.
    assert not re.search(r"124,?567|498,?26|1,?494,?806|996,?53", text)
    values = stored_values(path)
    money = {value for value in values.values() if not isinstance(value, str) and value > 24}
    assert money == {120_000, 500_000, 1_000_000}
    assert values["Summary", 5, 1].startswith("Sign 1 order now. From 2027-Q1 to 2027-Q4 the plan takes $500,000 in")


def test_the_guide_shows_settings_that_no_cell_does(tmp_path):
    path = built(tmp_path, GRID | {"apis": {"mine": {"input": 0.77, "output": 3}}})
    guide = [value for (sheet, *_), value in stored_values(path).items() if sheet == "Guide"]
    assert guide[guide.index("apis.mine") + 1] == "input: 0.77; output: 3"


def test_formulas_are_locked_and_nothing_else_is_in_the_way(tmp_path):
    for sheet in openpyxl.load_workbook(built(tmp_path, SCENARIOS / "quarterly-plan.yaml")):
        locks = sheet.protection
        assert (locks.sheet, locks.password, locks.autoFilter, locks.formatColumns) == (True, None, False, False)
        assert all(cell.protection.locked for cell in sheet._cells.values() if cell.data_type == "f")
        assert not any(cell.protection.locked for cell in sheet._cells.values() if cell.style == "Input")
    with zipfile.ZipFile(tmp_path / "book.xlsx") as package:  # the style of an empty cell
        assert fromstring(package.read("xl/styles.xml")).find(".//{*}cellXfs/{*}xf/{*}protection").get("locked") == "0"


def test_highlights_look_only_at_their_own_sheet(tmp_path):
    book = openpyxl.load_workbook(built(tmp_path, SCENARIOS / "quarterly-plan.yaml"))
    tests = [rule.formula[0] for sheet in book for area in sheet.conditional_formatting for rule in area.rules]
    assert tests
    assert not any("!" in test or set(re.findall(r"\w+", test)) & set(book.defined_names) for test in tests)


def test_the_chart_leaves_a_gap_for_a_quarter_with_no_budget(tmp_path):
    result = planner.evaluate(planner.load(SCENARIOS / "quarterly-plan.yaml", {"plan.budget": ["1M", *[None] * 7]}))
    planner.write_workbook(result, path := tmp_path / "book.xlsx")
    with zipfile.ZipFile(path) as package:
        chart = package.read("xl/charts/chart2.xml").decode()
    book = openpyxl.load_workbook(path)
    assert book.defined_names["period_budget"].attr_text in chart
    assert [cell.value for cell in cells_named(book, "period_budget")] == [1e6, *[None] * 7]


def test_a_theme_of_ones_own(tmp_path):
    write_yaml(tmp_path, "font: Arial\npaper: Letter\ncolours: {primary: '#112233'}", "theme.yaml")
    sheet = openpyxl.load_workbook(built(tmp_path, GRID | {"theme": "theme.yaml"}))["Summary"]
    assert (sheet["A1"].font.name, sheet["A1"].font.color.rgb, sheet.page_setup.paperSize) == ("Arial", "FF112233", 1)


def test_a_changed_or_foreign_file_is_kept_and_an_untouched_one_is_replaced(tmp_path):
    result, path = planner.evaluate(planner.load(write_yaml(tmp_path, GRID))), tmp_path / "book.xlsx"
    assert planner.write_workbook(result, path) is None
    assert planner.write_workbook(result, path) is None
    changed = edited(path, {"memory_utilization": 0.5}, path.name).read_bytes()
    assert planner.write_workbook(result, path).read_bytes() == changed
    path.write_text("not ours")
    assert planner.write_workbook(result, path).read_text() == "not ours"
    assert sorted(file.name for file in tmp_path.glob("book*")) == ["book.kept-2.xlsx", "book.kept.xlsx", "book.xlsx"]


@pytest.mark.parametrize("lock", ["~$book.xlsx", ".~lock.book.xlsx#"])
def test_a_file_that_is_open_elsewhere(tmp_path, lock):
    built(tmp_path, GRID)
    (tmp_path / lock).touch()
    with pytest.raises(planner.InputError, match="is open in a spreadsheet program"):
        built(tmp_path, GRID)


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    before = built(tmp_path, GRID).read_bytes()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", full)
    with pytest.raises(planner.InputError, match="No space left"):
        built(tmp_path, GRID | {"title": "new"})
    assert (tmp_path / "book.xlsx").read_bytes() == before
    assert sorted(file.name for file in tmp_path.iterdir()) == ["book.xlsx", "scenario.yaml"]


def test_a_killed_build_leaves_the_old_file_whole(tmp_path):
    before = built(tmp_path, GRID).read_bytes()
    large = write_yaml(tmp_path, {"grid": GRID["grid"] | {"context": list(range(1000, 3000))}})
    with subprocess.Popen([sys.executable, "-m", "planner", "build", large, "-o", tmp_path / "book.xlsx"]) as build:
        while not any(tmp_path.glob(".book*")) and build.poll() is None:
            time.sleep(0.002)
        build.kill()
    assert build.returncode != 0
    assert (tmp_path / "book.xlsx").read_bytes() == before
