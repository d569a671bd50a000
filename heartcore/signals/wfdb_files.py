"""WFDB headers, signals and annotations, from files in memory.

wfdb opens files by name, so each call shows it a private in-memory folder that holds only what it may read.
"""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from heartcore.errors import HeartCoreError
from heartcore.files import InputFile, Record
from heartcore.signals.leads import known_lead, mv_per_unit
from heartcore.signals.parsing import parsing
from heartcore.signals.waveform import Channel, Waveform, ecg_channels, left_out_note

if TYPE_CHECKING:
    from wfdb import SingleSegmentHeader

_PLAIN_NAME = re.compile(r"[-\w]+(\.\w+)?")
_MAX_HEADER_BYTES = 1_000_000
_MAX_ANNOTATION_BYTES = 40_000_000
_BYTES_PER_SAMPLE = {"8": 1, "80": 1, "16": 2, "61": 2, "160": 2, "24": 3, "32": 4, "212": 3 / 2}
_BYTES_PER_SAMPLE |= {"310": 4 / 3, "311": 4 / 3}
_FLAC_FORMATS = ("508", "516", "524")


@dataclass(frozen=True)
class Annotations:
    samples: np.ndarray
    symbols: np.ndarray  # "N", "V", "+", ...: beats and other marks
    notes: tuple[str, ...]  # such as "(AFIB" on a rhythm change
    sampling_rate_hz: float


@contextmanager
def _folder(contents: dict[str, bytes]) -> Iterator[str]:
    from fsspec.implementations.memory import MemoryFile, MemoryFileSystem

    folder = secrets.token_hex(16)
    files = {f"/{folder}/{name}": MemoryFile(data=content) for name, content in contents.items()}
    MemoryFileSystem.store.update(files)
    try:
        yield f"memory://{folder}"
    finally:
        for path in files:
            del MemoryFileSystem.store[path]


def _header_file(record: Record) -> InputFile:
    file = record.with_suffix(".hea")
    if file is None:
        first = record.files[0]
        raise HeartCoreError(f"{first.name} needs its header, {first.stem}.hea. Add both files together.")
    return file


def read_header(record: Record) -> "SingleSegmentHeader":
    """wfdb's description of the record: `fs`, `base_time`, `comments`, `signals` and so on."""
    import wfdb

    file = _header_file(record)
    if len(file.content) > _MAX_HEADER_BYTES:
        raise HeartCoreError(f"{file.name} is too large to be a WFDB header.")
    with parsing(file.name, "a WFDB header"), _folder({"record.hea": file.content}) as folder:
        header = wfdb.read_header(f"{folder}/record")
    if not isinstance(header, wfdb.SingleSegmentHeader):
        raise HeartCoreError(f"{file.name} lists the segments of a longer record. Open one segment at a time.")
    if not 0 < header.fs < np.inf:
        raise HeartCoreError(f"{file.name} states no usable sampling rate.")
    return header


def read_annotations(record: Record, file: InputFile) -> Annotations:
    """The rate is the annotation file's own, or else that of the record's header."""
    import wfdb

    if len(file.content) > _MAX_ANNOTATION_BYTES:
        raise HeartCoreError(f"{file.name} is past the limit of {_MAX_ANNOTATION_BYTES // 10**6} MB of annotations.")
    if not file.content.endswith(b"\0\0"):
        raise HeartCoreError(f"{file.name} is cut short, or is not a WFDB annotation file: it has no end mark.")
    with parsing(file.name, "WFDB annotations"), _folder({"record.atr": file.content}) as folder:
        marks = wfdb.read_annotations(f"{folder}/record.atr")
    return Annotations(
        np.asarray(marks.sample, np.int64),
        np.array(marks.symbol, str),
        tuple((note or "").rstrip("\0") for note in marks.aux_note),
        float(marks.fs or read_header(record).fs),
    )


def open_wfdb(record: Record) -> Waveform:
    header_file, header = _header_file(record), read_header(record)
    name, signals = header_file.name, header.signals
    channels = [
        Channel(signal.name or "", signal.units or "mV", header.fs * (signal.samples_per_frame or 1))
        for signal in signals
    ]
    if not signals:
        raise HeartCoreError(f"{name} lists no ECG signal.")
    wanted = ecg_channels(name, channels)
    contents, missing = _signal_files(record, name, [signals[index].file_name or "" for index in wanted])
    chosen = [index for index in wanted if signals[index].file_name in contents]
    needed = [index for index in wanted if known_lead(channels[index].label)] or wanted
    if not set(needed) <= set(chosen):
        raise HeartCoreError(f"{name} needs {' and '.join(missing)}. Add the record's files together.")

    frame_count = min(_frame_count(header, file_name, len(content)) for file_name, content in contents.items())
    per_frame = signals[chosen[0]].samples_per_frame or 1
    scale = np.array([[mv_per_unit(channels[index].unit)] for index in chosen], np.float32)
    contents["record.hea"] = header_file.content

    def window_mv(start: int, stop: int) -> np.ndarray:
        import wfdb

        first, last = start // per_frame, -(-stop // per_frame)
        with parsing(name, "a WFDB record"), _folder(contents) as folder, np.errstate(all="ignore"):
            values = wfdb.read_record(
                f"{folder}/record",
                layout="expanded",
                start=first,
                stop=None if last == frame_count else last,
                channels=chosen,
                resolution=32,
            ).signals.values
            return np.array(values)[:, start % per_frame :][:, : stop - start] * scale

    waveform = Waveform(
        name,
        tuple(channels[index].label for index in chosen),
        float(channels[chosen[0]].sampling_rate_hz),
        frame_count * per_frame,
        window_mv,
        calibrated=all(signals[index].adc_gain for index in chosen),
    )
    absent = tuple(f"{file_name} was not supplied." for file_name in missing)
    return replace(waveform, notes=left_out_note(channels, chosen) + absent)


def _signal_files(record: Record, name: str, file_names: list[str]) -> tuple[dict[str, bytes], list[str]]:
    """Contents by the names in the header, and the names that the record lacks."""
    if not all(_PLAIN_NAME.fullmatch(file_name) for file_name in file_names):
        raise HeartCoreError(f"{name} points to a signal file outside the record. Only files beside it are read.")
    supplied = {file.name.lower(): file.content for file in record.files}
    contents = {each: supplied[each.lower()] for each in file_names if each.lower() in supplied}
    return contents, sorted(set(file_names) - set(contents))


def _frame_count(header: "SingleSegmentHeader", file_name: str, size: int) -> int:
    """Checked against the file's size before anything is allocated."""
    signals = [signal for signal in header.signals if signal.file_name == file_name]
    if signals[0].format in _FLAC_FORMATS and header.n_frames:
        return header.n_frames
    if signals[0].format not in _BYTES_PER_SAMPLE:
        raise HeartCoreError(f"{file_name} is in WFDB format {signals[0].format}, which is not supported.")
    frame_bytes = _BYTES_PER_SAMPLE[signals[0].format] * sum(signal.samples_per_frame or 1 for signal in signals)
    stored = max(0, int((size - (signals[0].byte_offset or 0)) / frame_bytes + 1e-6))
    if stored < max(header.n_frames or 1, *(signal.skew or 0 for signal in signals)):
        raise HeartCoreError(
            f"{file_name} is cut short: it holds {stored:,} samples a lead, "
            f"and its header states {header.n_frames or 1:,}. Copy it again."
        )
    return header.n_frames or stored
