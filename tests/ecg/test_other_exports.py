"""The same ECG as other hospitals save it."""

from dataclasses import replace

import numpy as np
import pytest

from heartcore import ecg
from heartcore.errors import HeartCoreError
from heartcore.files import InputFile
from tests.ecg.simulated import as_csv, simulated

ECG = simulated(rate_hz=100, seconds=6)
RATE = "Sampling rate: 100 Hz\n"


@pytest.mark.parametrize(
    ("above", "age_years"),
    [
        ("Age (years): 7", 7),
        ("Age (months): 30", 2.5),
        ("Age: 18 mo", 1.5),
        ("PatientAge: 030M", 2.5),
        ("age_years,7", 7),
        ("Alter: 7", 7),
        ("Age: 45 M", 45),
        ("Alter: 45 W", 45),
        ("DOB: 2019-03-01\nDate: 2026-01-01", 6),
        ('Date of Birth,"1 Jan 2012"\nRecorded Date,2021-12-17 12:58:58 +0800', 9),
        ("Date of birth: 25.03.2012\nDate: 26.03.2020", 8),
        ("Date of birth: 99.99.2012\nDate: 26.03.2020", None),
        ("Voltage: 5\nPage 1\nAverage: 7", None),
    ],
)
def test_a_stated_age(above, age_years):
    assert ecg.read(as_csv(ECG, above=f"{RATE}{above}\n")).age_years == age_years


def test_an_age_in_a_column():
    header, *rows = as_csv(ECG).content.decode().splitlines()
    text = "\n".join([f"{header},Age,Sex", *(f"{row},7,F" for row in rows)])
    recording = ecg.read(InputFile("child.csv", text.encode()), sampling_rate_hz=100)
    assert (recording.age_years, recording.sex) == (7, "female")
    assert "not read" not in " ".join(recording.notes)


@pytest.mark.parametrize("limbs", ["D1 D2 D3", "L1 L2 L3", "Lead_1 Lead_2 Lead_3"])
def test_numbered_limb_leads_and_european_chest_leads(limbs):
    headings = [*limbs.split(), "aVR", "aVL", "aVF", *(f"C{number} (mV)" for number in range(1, 7))]
    recording = ecg.read(as_csv(ECG, headings, above=RATE))
    assert (recording.leads, recording.derived_leads) == (ECG.leads, ())
    np.testing.assert_allclose(recording.signals_mv, ECG.signals_mv, atol=1e-3)


def test_twelve_numbered_channels_are_not_taken_for_named_leads():
    recording = ecg.read(as_csv(ECG, [f"Lead {number}" for number in range(1, 13)], above=RATE))
    assert len(recording.missing_leads) == 12


def test_any_two_limb_leads_give_the_others():
    rows = [1, 2, *range(6, 12)]
    eight = replace(ECG, signals_mv=ECG.signals_mv[rows], leads=tuple(ECG.leads[row] for row in rows))
    np.testing.assert_allclose(ecg.read(as_csv(eight, above=RATE)).signals_mv, ECG.signals_mv, atol=1e-3)


def test_padding_is_left_out_and_said():
    recording = ecg.read(as_csv(replace(ECG, signals_mv=np.pad(ECG.signals_mv, ((0, 0), (150, 250)))), above=RATE))
    np.testing.assert_allclose(recording.signals_mv, ECG.signals_mv, atol=1e-3)
    assert "last 2.5 s, which was left out as padding" in recording.notes[-1]


def test_two_rates_that_disagree_are_refused():
    with pytest.raises(HeartCoreError, match="250 Hz, but its times run at 100 Hz"):
        ecg.read(as_csv(ECG, times=("time_s", str), above="Sampling rate: 250 Hz\n"))


def test_an_option_that_the_file_overrules_is_said():
    notes = ecg.read(as_csv(ECG, above=f"{RATE}Unit: mV\n"), sampling_rate_hz=250, unit="uV").notes
    assert [note.rpartition(", ")[2] for note in notes] == ["not the 250 Hz given.", "not the uV given."]
