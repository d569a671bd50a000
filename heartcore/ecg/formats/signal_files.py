"""WFDB and EDF: the shared signal readers, with the patient's age and sex."""

from contextlib import suppress

from heartcore.ecg.formats.patient import age_on, sex_of, stated_patient
from heartcore.ecg.formats.stored import Stored
from heartcore.files import InputFile, Record
from heartcore.signals import open_edf, open_wfdb, read_edf, read_header


def from_wfdb(record: Record) -> Stored:
    return Stored(open_wfdb(record), "WFDB", *stated_patient("\n".join(read_header(record).comments)))


def from_edf(file: InputFile) -> Stored:
    edf, age_years = read_edf(file), None
    with suppress(ValueError):  # either date is absent or anonymised
        age_years = age_on(edf.patient.birthdate.isoformat(), edf.startdate.isoformat())
    return Stored(open_edf(file), "EDF", age_years, sex_of(edf.patient.sex))
