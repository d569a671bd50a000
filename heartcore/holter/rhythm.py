"""What cleaning must not hide: pauses, sustained slow and fast rates, premature beats and fibrillation."""

from dataclasses import dataclass

import numpy as np

from heartcore.holter.cleaning import PAUSE_MS, Kind, in_fibrillation
from heartcore.holter.recording import Beat, Recording

SUSTAINED_S = 30
SLOW_BPM = 40
FAST_BPM = 150
FREQUENT_PREMATURE_PCT = 5


@dataclass(frozen=True)
class Rhythm:
    """From the uncleaned series. Rates are means over 30 seconds, and None in a shorter recording."""

    longest_interval_s: float
    longest_interval_at_s: float
    intervals_over_3s: int
    slowest_bpm: float | None
    slowest_at_s: float | None
    fastest_bpm: float | None
    fastest_at_s: float | None
    under_40_bpm_s: float
    over_150_bpm_s: float
    premature_beats: int
    premature_pct: float
    premature_from_labels: bool
    paced_pct: float
    af_pct: float  # of the time in which beats were recorded
    missing_s: float  # between time stamps, with no interval to account for it


@dataclass(frozen=True)
class Flag:
    code: str
    message: str


def describe_rhythm(recording: Recording, by_timing: np.ndarray) -> Rhythm:
    rr_s, ends_s = recording.rr_ms / 1000, recording.ends_s
    longest = int(rr_s.argmax())
    beating = recording.rr_ms < PAUSE_MS  # a longer interval may be lost signal, and has its own flag
    rates_bpm, firsts, lasts = _sustained_rates(rr_s[beating])
    at_s = ends_s[beating][firsts]
    slowest, fastest = (rates_bpm.argmin(), rates_bpm.argmax()) if len(rates_bpm) else (None, None)

    def time_in(spans: np.ndarray) -> float:
        size = beating.sum() + 1
        edges = np.bincount(firsts[spans], minlength=size) - np.bincount(lasts[spans] + 1, minlength=size)
        return float(rr_s[beating][np.cumsum(edges)[:-1] > 0].sum())

    labelled = recording.marks_abnormal_beats
    premature = int(np.sum(recording.labels == Beat.ECTOPIC if labelled else by_timing == Kind.PREMATURE))
    return Rhythm(
        longest_interval_s=float(rr_s[longest]),
        longest_interval_at_s=float(max(ends_s[longest] - rr_s[longest], 0)),
        intervals_over_3s=int(np.sum(~beating)),
        slowest_bpm=None if slowest is None else float(rates_bpm[slowest]),
        slowest_at_s=None if slowest is None else float(at_s[slowest]),
        fastest_bpm=None if fastest is None else float(rates_bpm[fastest]),
        fastest_at_s=None if fastest is None else float(at_s[fastest]),
        under_40_bpm_s=time_in(rates_bpm < SLOW_BPM),
        over_150_bpm_s=time_in(rates_bpm > FAST_BPM),
        premature_beats=premature,
        premature_pct=100 * premature / len(rr_s),
        premature_from_labels=labelled,
        paced_pct=100 * float(np.mean(recording.labels == Beat.PACED)),
        af_pct=100 * float(rr_s[in_fibrillation(recording, by_timing)].sum() / max(rr_s[beating].sum(), 1)),
        missing_s=float(np.maximum(np.diff(ends_s) - rr_s[1:], 0)[~recording.follows[1:]].sum()),
    )


def _sustained_rates(rr_s: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean rate over 30 seconds from each interval on, with that span's first and last interval."""
    ends_s = np.cumsum(rr_s)
    lasts = np.searchsorted(ends_s, ends_s - rr_s + SUSTAINED_S)
    firsts = np.flatnonzero(lasts < len(rr_s))
    lasts = lasts[firsts]
    rates_bpm = 60 * (lasts - firsts + 1) / (ends_s[lasts] - ends_s[firsts] + rr_s[firsts])
    return rates_bpm.round(3), firsts, lasts


def raise_flags(rhythm: Rhythm, recording: Recording) -> tuple[Flag, ...]:
    flags = []
    if count := rhythm.intervals_over_3s:
        message = (
            f"{count:,} interval{'s' if count > 1 else ''} of 3 s or more: a pause or lost signal. The longest is "
            f"{describe_duration(rhythm.longest_interval_s)}, at {recording.clock(rhythm.longest_interval_at_s)}."
        )
        flags.append(Flag("pause", message))
    for code, limit, total_s, extreme_bpm, at_s in (
        ("bradycardia", f"under {SLOW_BPM}", rhythm.under_40_bpm_s, rhythm.slowest_bpm, rhythm.slowest_at_s),
        ("tachycardia", f"over {FAST_BPM}", rhythm.over_150_bpm_s, rhythm.fastest_bpm, rhythm.fastest_at_s),
    ):
        if total_s and at_s is not None:
            message = (
                f"Sustained rate {limit} bpm for {describe_duration(total_s)} in all, "
                f"reaching {extreme_bpm:.0f} bpm at {recording.clock(at_s)}."
            )
            flags.append(Flag(code, message))
    if rhythm.af_pct:
        share = f"{rhythm.af_pct:.1f}%" if rhythm.af_pct >= 0.1 else "under 0.1%"
        message = (
            f"Irregular rhythm like atrial fibrillation for {share} of the time, left out of HRV. "
            "Intervals alone cannot prove it: check the ECG."
        )
        flags.append(Flag("atrial_fibrillation", message))
    if rhythm.premature_pct >= FREQUENT_PREMATURE_PCT:
        message = f"Frequent premature beats: {rhythm.premature_pct:.1f}% of all ({rhythm.premature_beats:,})."
        flags.append(Flag("frequent_premature_beats", message))
    return tuple(flags)


def describe_duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    if seconds < 3600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h".replace(".0 ", " ")
