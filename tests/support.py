"""What the tests share: scenarios from text, and recalculation in real spreadsheet engines."""

import json
import math
import os
import shutil
import subprocess
from pathlib import Path

import formualizer
import openpyxl
import pytest
import yaml

import planner

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SCENARIOS = ROOT / "scenarios"
UNO_PYTHON = os.environ.get("UNO_PYTHON", "/usr/bin/python3")  # one that can import LibreOffice's `uno`
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>"""

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
has_libreoffice = bool(shutil.which("soffice") and shutil.which(UNO_PYTHON)) and not (
    subprocess.run([UNO_PYTHON, "-c", "import uno"], capture_output=True).returncode
)
needs_libreoffice = [
    pytest.mark.slow,
    pytest.mark.skipif(not has_libreoffice and not os.environ.get("CI"), reason="needs LibreOffice and python3-uno"),
]
# Random edits may accept more tokens than they guess.
NO_OTHER_WARNING = ("error::planner.errors.InputWarning", "ignore:.*accepted_tokens")
ENGINES = ["formualizer", pytest.param("libreoffice", marks=needs_libreoffice)]


def write_yaml(folder, content, name="scenario.yaml"):
    path = folder / name
    path.write_text(content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    return path


def result_of(folder, content, **overrides):
    return planner.evaluate(planner.load(write_yaml(folder, content), overrides))


def built(folder, content, name="book.xlsx"):
    source = content if isinstance(content, Path) else write_yaml(folder, content)
    planner.write_workbook(planner.evaluate(planner.load(source)), folder / name)
    return folder / name


def cells_named(book, name):
    """The cells of a defined name in an openpyxl workbook, in reading order."""
    sheet, area = next(book.defined_names[name].destinations)
    found = book[sheet][area.replace("$", "")]
    return [cell for row in found for cell in row] if isinstance(found, tuple) else [found]


def edited(path, changes, name="edited.xlsx"):
    """A copy with values typed in. Each key is a defined name, or a name and a place in it counted from 0."""
    book = openpyxl.load_workbook(path)
    for key, value in changes.items():
        defined, place = key if isinstance(key, tuple) else (key, 0)
        cells_named(book, defined)[place].value = value
    book.save(path.with_name(name))
    return path.with_name(name)


def stored_values(path):
    book = openpyxl.load_workbook(path, data_only=True, read_only=True)
    values = {
        (sheet.title, cell.row, cell.column): cell.value
        for sheet in book
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }
    book.close()
    return values


def formulas(path):
    book = openpyxl.load_workbook(path)
    return {
        (sheet.title, *place): cell.value
        for sheet in book
        for place, cell in sheet._cells.items()
        if cell.data_type == "f"
    }


def soffice(path, ending):
    """Have LibreOffice open a workbook, recalculate it in full and save it in a format."""
    profile, out = path.resolve().parent / "profile", path.parent / "libreoffice"
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", ending]
    subprocess.run([*command, "--outdir", out, path], check=True, capture_output=True, timeout=600)
    return out / f"{path.stem}.{ending}"


def in_libreoffice(path, *sittings):
    """What each list of steps gives on a freshly opened copy of a workbook: see office.py."""
    work = json.dumps([(str(path.resolve()), steps) for steps in sittings])
    done = subprocess.run([UNO_PYTHON, ROOT / "tests" / "office.py"], input=work, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def saved_by_libreoffice(path):
    return soffice(path, "xlsx")


def recalculated(path, engine):
    """The value of every formula, by sheet, row and column, as the engine works it out."""
    places = formulas(path)
    if engine == "libreoffice":
        values = stored_values(saved_by_libreoffice(path))
        return {place: values.get(place) for place in places}
    book = formualizer.Workbook.from_path(str(path))
    book.evaluate_all()
    return {place: book.get_value(*place) for place in places}


def named_values(path, values, *names):
    """What recalculated() found in the cells of some defined names."""
    book = openpyxl.load_workbook(path)
    return {
        name: [values.get((cell.parent.title, cell.row, cell.column), cell.value) for cell in cells_named(book, name)]
        for name in names
    }


def disagreements(computed, path):
    """Where recalculated values differ from those that Python stored in a workbook."""

    def same(first, second):
        if isinstance(first, int | float) and isinstance(second, int | float):
            return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-6)
        return (first or "") == (second or "") and (first == 0) == (second == 0)

    stored = stored_values(path)
    return [
        (place, value, stored.get(place)) for place, value in computed.items() if not same(value, stored.get(place))
    ]
