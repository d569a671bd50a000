"""The four studies by name. Each is a package of one shape, imported when it is first needed."""

import importlib
from types import ModuleType

STUDIES = ("ctg", "holter", "ihd", "ecg")
TABLE_STUDIES = ("ctg", "ihd")  # a file holds many patients; in the others it holds one recording


def load_study(name: str) -> ModuleType:
    return importlib.import_module(f"heartcore.{name}")


def load_training(name: str) -> ModuleType:
    return importlib.import_module(f"heartcore.{name}.training")
