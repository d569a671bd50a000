"""Where public data sets live on this machine."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from heartcore.errors import HeartCoreError


def data_home() -> Path:
    named = os.environ.get("HEARTCORE_DATA")
    return Path(named).expanduser() if named else user_cache_path("heartcore", appauthor=False)


def is_present(name: str) -> bool:
    """A fetch moves a set's folder into place only once it is whole and checked."""
    return (data_home() / name).is_dir()


def require(name: str) -> Path:
    if not is_present(name):
        raise HeartCoreError(
            f"The data set {name} is not in {data_home()}. Download it with: heartcore data fetch {name}"
        )
    return data_home() / name
