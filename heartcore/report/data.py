"""Results as JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_json(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, allow_nan=False)


def to_csv(rows: Iterable[Mapping[str, Any]]) -> bytes:
    """One line a row, nested fields as `hrv.sdnn_ms`. The byte-order mark makes Excel read it as UTF-8."""
    flat_rows = [_flatten(row) for row in rows]
    columns = list(dict.fromkeys(column for row in flat_rows for column in row))
    text = io.StringIO()
    # Quoting all text keeps a semicolon in it from starting a new cell where Excel splits on semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in flat_rows)
    return text.getvalue().encode("utf-8-sig")


def _flatten(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{name}.")
        elif value is not None:
            flat[f"{prefix}{name}"] = value
    return flat


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = " | ".join(item if isinstance(item, str) else to_json(item) for item in value)
    # A leading apostrophe keeps a spreadsheet from running the text as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
