"""What the networks are asked, in clinicians' words and in PTB-XL's SCP-ECG codes."""

from typing import NamedTuple

import numpy as np

SUPERCLASSES = {
    "NORM": "Normal waveform",
    "MI": "Myocardial infarction pattern",
    "STTC": "ST/T change",
    "CD": "Conduction disturbance",
    "HYP": "Hypertrophy",
}


class Term(NamedTuple):
    name: str
    superclass: str | None


# Candidates: a model reports those that its validation data supports.
FINDINGS = {
    "AFIB_AFLT": Term("Atrial fibrillation or flutter", None),
    "PACE": Term("Paced rhythm", None),
    "PVC": Term("Ventricular premature complexes", None),
    "PAC": Term("Atrial premature complexes", None),
    "INFERIOR_MI": Term("Inferior infarction pattern", "MI"),
    "ANTERIOR_MI": Term("Anterior infarction pattern", "MI"),
    "LATERAL_MI": Term("Lateral infarction pattern", "MI"),
    "INJURY": Term("Subendocardial injury pattern", "MI"),
    "ISCHEMIA": Term("Ischemic ST/T change", "STTC"),
    "LNGQT": Term("Long QT interval", "STTC"),
    "CLBBB": Term("Left bundle branch block", "CD"),
    "CRBBB": Term("Right bundle branch block", "CD"),
    "IRBBB": Term("Incomplete right bundle branch block", "CD"),
    "LAFB": Term("Left anterior fascicular block", "CD"),
    "LPFB": Term("Left posterior fascicular block", "CD"),
    "1AVB": Term("First-degree AV block", "CD"),
    "WPW": Term("Ventricular pre-excitation", "CD"),
    "LVH": Term("Left ventricular hypertrophy", "HYP"),
    "RVH": Term("Right ventricular hypertrophy", "HYP"),
    "LAO/LAE": Term("Left atrial enlargement", "HYP"),
}

STATEMENT_GROUPS = {
    "AFIB_AFLT": ("AFIB", "AFLT"),
    "INFERIOR_MI": ("IMI", "ILMI", "IPMI", "IPLMI"),
    "ANTERIOR_MI": ("AMI", "ASMI", "ALMI"),
    "LATERAL_MI": ("LMI", "ALMI", "ILMI", "IPLMI"),
    "INJURY": ("INJAS", "INJAL", "INJIN", "INJLA", "INJIL"),
    "ISCHEMIA": ("ISC_", "ISCAL", "ISCIN", "ISCIL", "ISCAS", "ISCLA", "ISCAN"),
}


class Reversal(NamedTuple):
    """Two exchanged electrodes: each limb lead then shows `signs` times the true lead at `sources`."""

    advice: str
    sources: tuple[int, ...]
    signs: tuple[int, ...]

    def applied_to(self, signals: np.ndarray) -> np.ndarray:
        changed = signals.copy()
        changed[..., :6, :] = signals[..., self.sources, :] * np.array(self.signs)[:, None]
        return changed


REVERSALS = {
    "ARMS_REVERSED": Reversal(
        "Probable arm-lead reversal (or dextrocardia). Check the arm electrodes and record again.",
        (0, 2, 1, 4, 3, 5),
        (-1, 1, 1, 1, 1, 1),
    ),
    "ARM_LEG_REVERSED": Reversal(
        "Probable reversal of the right-arm and left-leg leads. Check the electrodes and record again.",
        (2, 1, 0, 5, 4, 3),
        (-1, -1, -1, 1, 1, 1),
    ),
}
