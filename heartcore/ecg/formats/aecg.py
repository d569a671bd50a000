"""HL7 annotated ECG."""

from xml.etree.ElementTree import Element

import numpy as np

from heartcore.ecg.formats.patient import age_of, age_on, first_known, sex_of
from heartcore.ecg.formats.stored import Stored, waveform_of
from heartcore.errors import HeartCoreError
from heartcore.signals.waveform import Channel

_SECONDS_PER_UNIT = {"s": 1.0, "ms": 1e-3, "us": 1e-6}
_REPORTED_AGE = "21612-7"  # LOINC


def from_aecg(name: str, root: Element) -> Stored:
    sets = root.findall("component/series/component/sequenceSet")
    if not sets:
        raise HeartCoreError(f"{name} holds no rhythm waveform.")
    largest = max(sets, key=lambda each: sum(len(digits.text or "") for digits in each.iter("digits")))
    step = float(_value(largest, ".//increment")) * _SECONDS_PER_UNIT[_value(largest, ".//increment", "unit")]
    leads = [each for each in largest.iter("sequence") if not _value(each, "code", "code").startswith("TIME")]
    channels = [
        Channel(_value(lead, "code", "code"), _value(lead, "value/scale", "unit"), round(1 / step, 3)) for lead in leads
    ]
    # The origin only shifts a lead, and every lead is drawn and measured from its own baseline.
    values = [
        np.array(lead.findtext("value/digits", "").split(), float) * float(_value(lead, "value/scale"))
        for lead in leads
    ]
    recorded = _value(root, "effectiveTime/*") or _value(root, "effectiveTime")
    age = f".//code[@code='{_REPORTED_AGE}']/../value"
    return Stored(
        waveform_of(name, channels, values),
        "HL7 aECG" if len(sets) == 1 else f"HL7 aECG, the largest of {len(sets)} sets of leads",
        first_known(
            age_of(_value(root, age), _value(root, age, "unit")), age_on(_value(root, ".//birthTime"), recorded)
        ),
        sex_of(_value(root, ".//administrativeGenderCode", "code")),
    )


def _value(parent: Element, path: str, attribute: str = "value") -> str:
    element = parent.find(path)
    return "" if element is None else element.get(attribute, "")
