"""GE MUSE XML: eight leads of 16-bit samples in Base64."""

from base64 import b64decode
from xml.etree.ElementTree import Element

import numpy as np

from heartcore.ecg.formats.patient import age_of, sex_of
from heartcore.ecg.formats.stored import Stored, waveform_of
from heartcore.errors import HeartCoreError
from heartcore.signals.waveform import Channel


def from_muse(name: str, root: Element) -> Stored:
    rhythm = root.find("Waveform[WaveformType='Rhythm']")
    if rhythm is None:
        raise HeartCoreError(f"{name} holds no rhythm waveform. Export it from MUSE with waveforms included.")
    rate_hz = float(rhythm.findtext("SampleBase", "")) * 10 ** float(rhythm.findtext("SampleExponent", "0"))
    leads = rhythm.findall("LeadData")
    if len({lead.findtext("LeadTimeOffset") for lead in leads}) > 1:
        raise HeartCoreError(f"The leads of {name} were recorded one after another. They must be simultaneous.")
    channels = [
        Channel(lead.findtext("LeadID", ""), lead.findtext("LeadAmplitudeUnits", ""), rate_hz) for lead in leads
    ]
    return Stored(
        waveform_of(name, channels, [_values(name, lead) for lead in leads]),
        "GE MUSE XML",
        age_of(root.findtext(".//PatientAge"), root.findtext(".//AgeUnits")),
        sex_of(root.findtext(".//Gender")),
    )


def _values(name: str, lead: Element) -> np.ndarray:
    counts = np.frombuffer(b64decode(lead.findtext("WaveFormData", "")), "<i2")
    if len(counts) != int(lead.findtext("LeadSampleCountTotal") or len(counts)):
        raise HeartCoreError(f"Lead {lead.findtext('LeadID')} of {name} is cut short. Export it again.")
    # MUSE writes this number with the decimal mark of its Windows locale.
    return counts * float(lead.findtext("LeadAmplitudeUnitsPerBit", "").replace(",", "."))
