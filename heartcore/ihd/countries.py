"""The countries of the WHO risk charts."""

import csv

from heartcore.paths import DATA

with (DATA / "equations" / "who_2019_countries.csv").open(encoding="utf-8") as _file:
    _ROWS = list(csv.DictReader(_file))

WHO_REGION = {row["country"]: row["region"] for row in _ROWS}

_BY_CODE = {row["code"]: row["country"] for row in _ROWS}
_OTHER_NAMES = {
    "ARE": ("UAE",),
    "BRN": ("Brunei",),
    "CIV": ("Ivory Coast",),
    "COD": ("Democratic Republic of the Congo", "DRC"),
    "CPV": ("Cape Verde",),
    "CZE": ("Czechia",),
    "FSM": ("Micronesia",),
    "GBR": ("UK", "GB", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "KOR": ("Republic of Korea",),
    "LAO": ("Laos",),
    "MKD": ("North Macedonia",),
    "NLD": ("The Netherlands",),
    "PSE": ("Palestine",),
    "RUS": ("Russia",),
    "SWZ": ("Eswatini",),
    "SYR": ("Syria",),
    "TUR": ("Türkiye",),
    "USA": ("US", "United States"),
}
SPELLINGS = _BY_CODE | {name: _BY_CODE[code] for code, names in _OTHER_NAMES.items() for name in names}
