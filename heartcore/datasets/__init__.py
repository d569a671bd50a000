"""Public data: where it is, and how it is fetched and checked."""

from heartcore.datasets.location import data_home, is_present, require

__all__ = ["data_home", "is_present", "require"]
