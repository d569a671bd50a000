"""One PTB-XL record by its id, for users who do not have the whole set."""

import requests

from heartcore.datasets.fetching import fetch_part
from heartcore.datasets.publishers import PTB_XL_FOLDER, physionet_parts
from heartcore.errors import HeartCoreError
from heartcore.files import InputFile, Record


def fetch_record(ecg_id: int) -> Record:
    """The 100 Hz record, checked against PhysioNet's checksums and held in memory."""
    stem = f"{ecg_id:05d}_lr"
    with requests.Session() as session:
        parts = {
            part.path[-3:]: part for part in physionet_parts(PTB_XL_FOLDER, rf"records100/\d+/{stem}\.\w+", session)
        }
        if not {"hea", "dat"} <= set(parts):
            raise HeartCoreError(f"PTB-XL has no record {ecg_id}.")
        files = (InputFile(f"{stem}.{kind}", fetch_part(session, parts[kind])) for kind in ("hea", "dat"))
        return Record(f"PTB-XL record {ecg_id}", tuple(files))
