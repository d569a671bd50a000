"""Turning a library's parse failure into a message for the user."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from heartcore.errors import HeartCoreError


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Format libraries raise nearly anything on a damaged file, in words that can quote patient data."""
    # Their warnings quote it too, and would end up in the server's log.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"(wfdb|edfio|pydicom)\.")
    try:
        yield
    except HeartCoreError:
        raise
    except Exception as error:
        raise HeartCoreError(
            f"{name} could not be read as {kind}: it is damaged, cut short or of another kind."
        ) from error
