import numpy as np
import pytest

from heartcore import holter
from heartcore.holter.simulation import HEALTHY, simulate


@pytest.fixture(scope="session")
def series():
    """series(rr_ms) is an unbroken recording of those intervals."""
    return lambda rr_ms: holter.Recording(np.asarray(rr_ms, float), np.cumsum(rr_ms) / 1000)


@pytest.fixture(scope="session")
def healthy_day():
    return simulate(HEALTHY)


@pytest.fixture
def calm_ms():
    """Twenty minutes of sinus rhythm with no ectopic beat."""
    beats = np.arange(1500)
    return (800 + 30 * np.sin(beats / 9) + 12 * np.sin(beats * 1.3)).round()


@pytest.fixture(scope="session")
def samples(reference):
    return reference("samples") / "rr"
