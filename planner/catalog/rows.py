"""Reading the catalog's data files into rows."""

import csv
from importlib.resources import files
from typing import Any, TypeAlias

import yaml

Row: TypeAlias = dict[str, Any]
Rows: TypeAlias = dict[str, Row]  # by name

_DATA = files("planner.catalog") / "data"


def csv_rows(file_name: str, text_columns: set[str]) -> list[Row]:
    """The rows of a shipped CSV file, without their empty numbers."""
    with (_DATA / file_name).open(encoding="utf-8") as file:
        return [
            {
                key: value if key in text_columns else float(value)
                for key, value in row.items()
                if value or key in text_columns
            }
            for row in csv.DictReader(file)
        ]


def yaml_data(file_name: str) -> dict[str, Any]:
    data: dict[str, Any] = yaml.load((_DATA / file_name).read_text(encoding="utf-8"), Loader=yaml.CSafeLoader)
    return data


def by_name(rows: list[Row]) -> Rows:
    return {row.pop("name"): row for row in rows}
