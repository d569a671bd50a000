"""An ECG as every reader delivers it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from heartcore.signals.leads import STANDARD_LEADS

__all__ = ["STANDARD_LEADS", "Recording", "Sex"]

Sex = Literal["female", "male"]


@dataclass(frozen=True, eq=False)
class Recording:
    """Standard leads come first, in their usual order, with the limb leads completed from any stored I and II."""

    signals_mv: np.ndarray  # float32, leads x samples; NaN where the file marks a gap
    leads: tuple[str, ...]
    sampling_rate_hz: float
    age_years: float | None = None
    sex: Sex | None = None
    name: str = ""
    file_format: str = ""
    derived_leads: tuple[str, ...] = ()
    calibrated: bool = True  # False where the file states no gain: timing holds, millivolts do not
    notes: tuple[str, ...] = ()  # what the reader left out or inferred

    @property
    def duration_s(self) -> float:
        return self.signals_mv.shape[1] / self.sampling_rate_hz

    @property
    def missing_leads(self) -> tuple[str, ...]:
        return tuple(lead for lead in STANDARD_LEADS if lead not in self.leads)

    def lead(self, name: str) -> np.ndarray:
        return self.signals_mv[self.leads.index(name)]

    def window_mv(self, start_s: float, duration_s: float) -> np.ndarray:
        start = round(start_s * self.sampling_rate_hz)
        return self.signals_mv[:, start : start + round(duration_s * self.sampling_rate_hz)]
