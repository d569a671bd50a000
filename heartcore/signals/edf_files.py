"""EDF and EDF+ signals, from a file in memory."""

from typing import TYPE_CHECKING

import numpy as np

from heartcore.errors import HeartCoreError
from heartcore.files import InputFile
from heartcore.signals.leads import mv_per_unit
from heartcore.signals.parsing import parsing
from heartcore.signals.waveform import Channel, Waveform, ecg_channels, left_out_note

if TYPE_CHECKING:
    from edfio import Edf

_RECORD_COUNT_FIELD = slice(236, 244)


def read_edf(file: InputFile) -> "Edf":
    """edfio's description of the file (`starttime`, `patient`, ...); no samples are decoded yet."""
    import edfio

    with parsing(file.name, "EDF"):
        edf = edfio.read_edf(file.content, header_encoding="latin-1")
        # edfio only warns of a short file; -1 means that the recorder left the count open.
        stated = int(file.content[_RECORD_COUNT_FIELD])
        if edf.num_data_records < stated:
            raise HeartCoreError(
                f"{file.name} is cut short: it holds {edf.num_data_records:,} of {stated:,} data records. "
                "Copy it again."
            )
        if edf.reserved.startswith("EDF+D") and not edf.is_continuous:
            raise HeartCoreError(f"{file.name} has breaks in time (EDF+D). Export one continuous stretch.")
    return edf


def open_edf(file: InputFile) -> Waveform:
    edf = read_edf(file)
    with parsing(file.name, "EDF"):
        channels = [Channel(each.label, each.physical_dimension, each.sampling_frequency) for each in edf.signals]
        chosen = ecg_channels(file.name, channels)
        signals = [edf.signals[index] for index in chosen]
        if any(each.physical_min == each.physical_max or each.digital_min == each.digital_max for each in signals):
            raise HeartCoreError(f"{file.name} states no range for a channel, so its samples have no scale.")
        sample_count = edf.num_data_records * signals[0].samples_per_data_record
    rate_hz = signals[0].sampling_frequency
    scales = [mv_per_unit(each.physical_dimension) for each in signals]

    def window_mv(start: int, stop: int) -> np.ndarray:
        window = np.empty((len(signals), stop - start), np.float32)
        with parsing(file.name, "EDF"), np.errstate(all="ignore"):
            for row, signal, scale in zip(window, signals, scales, strict=True):
                row[:] = signal.get_data_slice(start / rate_hz, stop / rate_hz) * (scale or 1.0)
        return window

    return Waveform(
        file.name,
        tuple(each.label for each in signals),
        float(rate_hz),
        sample_count,
        window_mv,
        calibrated=all(scales),
        notes=left_out_note(channels, chosen),
    )
