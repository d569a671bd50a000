"""Raw ECG signals, as the Holter and ECG studies share them: WFDB and EDF from memory, and beat detection."""

from heartcore.signals.edf_files import open_edf, read_edf
from heartcore.signals.qrs import beats_in, detect_beats
from heartcore.signals.waveform import Waveform
from heartcore.signals.wfdb_files import Annotations, open_wfdb, read_annotations, read_header

__all__ = [
    "Annotations",
    "Waveform",
    "beats_in",
    "detect_beats",
    "open_edf",
    "open_wfdb",
    "read_annotations",
    "read_edf",
    "read_header",
]
