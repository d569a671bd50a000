import os

import pytest

from heartcore import datasets


def unavailable(reason):
    """CI has everything, so a test that cannot run there is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def reference():
    """reference("chfdb") is that data set's folder."""

    def folder(name):
        if not datasets.is_present(name):
            unavailable(f"the reference data set {name} is not in HEARTCORE_DATA")
        return datasets.require(name)

    return folder
