"""A Holter assessment in words."""

from heartcore.cards import load_card
from heartcore.holter.assessment import Assessment
from heartcore.holter.band import CUT, Band, FiredRule, Grade
from heartcore.holter.cleaning import Kind
from heartcore.holter.cohort import place
from heartcore.holter.features import FEATURES, LONGEST_GRADED_S
from heartcore.holter.hrv import GROUPS, MEASURES, is_long_enough
from heartcore.holter.measurement import Measurement
from heartcore.holter.recording import HOUR_S
from heartcore.holter.rhythm import FREQUENT_PREMATURE_PCT, describe_duration
from heartcore.summary import Item, Section, Summary, Tone, Verdict

BAND_WORDS: dict[Band, str] = {
    "low": "Low: like the healthy controls",
    "middle": "Middle: like NYHA I–II",
    "high": "High: like NYHA III–IV",
}
_TONES: dict[Band, Tone] = {"low": "good", "middle": "caution", "high": "danger"}
_QUESTION = "Heart-failure band"
_DAY_LONG_S = 16 * HOUR_S
_CLOSE_CALL = 0.15
_LEAST_RULE_WEIGHT = 0.05


def summarise(assessment: Assessment) -> Summary:
    measurement, grade = assessment.measurement, assessment.grade
    no_band = Verdict(_QUESTION, "No band", assessment.not_graded_because or "")
    sections = [rhythm_section(measurement), recording_section(measurement, assessment.graded_day)]
    sections += _hrv_sections(measurement)
    if grade:
        sections.append(Section("The strongest rules", rule_items(grade.rules[:2])))
    return Summary(
        title="Holter HRV",
        alerts=tuple(flag.message for flag in assessment.flags),
        verdicts=grade_verdicts(grade) if grade else (no_band,),
        sections=tuple(sections),
        limits=tuple(load_card("holter").limits) if grade else (),
        model_version=assessment.model_version,
        simulated=measurement.recording.simulated,
    )


def grade_verdicts(grade: Grade) -> tuple[Verdict, Verdict]:
    metrics = load_card("holter").metrics
    if grade.band == "low":
        doubt = (
            f"It does not exclude mild failure: {metrics['mild_graded_low'].value:.0%} of NYHA I–II were graded low."
        )
    else:
        doubt = (
            f"Middle and high are told apart only weakly (AUC {metrics['severity_auc'].value:.2f}): "
            "read either as like heart failure."
        )
    close = "A close call. " if abs(grade.heart_failure_score - CUT) < _CLOSE_CALL else ""
    scale = (
        f"{close}From 0 to 1; the low band ends at {CUT}. Not a probability. In testing, sensitivity was "
        f"{metrics['sensitivity'].value:.0%} and specificity {metrics['specificity'].value:.0%}."
    )
    return (
        Verdict(_QUESTION, BAND_WORDS[grade.band], doubt, _TONES[grade.band]),
        Verdict("Similarity to the heart-failure recordings", format_score(grade.heart_failure_score), scale),
    )


def format_score(score: float) -> str:
    """Never rounded to certainty, nor up to the cut."""
    return f"{min(max(score, 0.01), 0.99 if score >= CUT else CUT - 0.01):.2f}"


def rule_items(rules: tuple[FiredRule, ...]) -> tuple[Item, ...]:
    return tuple(
        Item(f"Weight {rule.weight:.0%}", f"score {format_score(rule.score)}", f"If {rule.condition}")
        for rule in rules
        if rule.weight >= _LEAST_RULE_WEIGHT
    )


def rhythm_section(measurement: Measurement) -> Section:
    rhythm, clock = measurement.rhythm, measurement.recording.clock
    found_by = "by the file's labels" if rhythm.premature_from_labels else "by timing; late or grouped ones are missed"
    items = [
        Item("Longest interval", f"{rhythm.longest_interval_s:,.2f} s", f"At {clock(rhythm.longest_interval_at_s)}"),
        Item("Intervals of 3 s or more", f"{rhythm.intervals_over_3s:,}", "Pauses or lost signal"),
    ]
    for label, rate_bpm, at_s, flag in (
        ("Slowest 30 s", rhythm.slowest_bpm, rhythm.slowest_at_s, "under 40" if rhythm.under_40_bpm_s else ""),
        ("Fastest 30 s", rhythm.fastest_bpm, rhythm.fastest_at_s, "over 150" if rhythm.over_150_bpm_s else ""),
    ):
        if rate_bpm is not None and at_s is not None:
            items.append(Item(label, f"{rate_bpm:.0f} bpm", f"At {clock(at_s)}", flag))
    frequent = "frequent" if rhythm.premature_pct >= FREQUENT_PREMATURE_PCT else ""
    items += [
        Item("Premature beats", f"{rhythm.premature_pct:.2f}%", f"{rhythm.premature_beats:,} {found_by}", frequent),
        Item("Like atrial fibrillation", f"{rhythm.af_pct:.1f}%", "Of the time; brief episodes and flutter are missed"),
    ]
    return Section("Rhythm, before cleaning", tuple(items))


def recording_section(measurement: Measurement, graded_day: int | None = None) -> Section:
    recording, total = measurement.recording, len(measurement.kinds)

    def share(label: str, note: str, *kinds: Kind) -> Item:
        count = measurement.count(*kinds)
        return Item(label, f"{count:,} ({count / total:.1%})", note)

    items = [
        Item("Length", describe_duration(recording.duration_s), recording.understood),
        share("Normal intervals", f"{describe_duration(measurement.series.usable_s)}, used for HRV", Kind.NORMAL),
        share("Around premature beats", "Left out", Kind.PREMATURE, Kind.AFTER_PREMATURE),
        share("Artefacts and pauses", "Left out", Kind.ARTEFACT),
    ]
    if measurement.count(Kind.FIBRILLATION):
        items.append(share("In fibrillation", "Left out", Kind.FIBRILLATION))
    if measurement.rhythm.missing_s >= 1:
        items.append(Item("Gaps", describe_duration(measurement.rhythm.missing_s), "With no intervals in the file"))
    if graded_day:
        items.append(Item("Band taken from", f"day {graded_day}", "The first of the most complete days"))
    return Section("Recording", tuple(items), " ".join(recording.notes))


def is_like_cohort(measurement: Measurement) -> bool:
    """HRV depends on length and detrending, so only a plain day of ECG beats can be set beside the cohort."""
    recording, settings = measurement.recording, measurement.settings
    is_a_day = _DAY_LONG_S <= recording.duration_s <= LONGEST_GRADED_S
    is_plain = not settings.detrending_lambda and settings.cleaning != "none" and not recording.optical
    return is_a_day and is_plain and measurement.series.usable_s >= recording.duration_s / 2


def hrv_table(measurement: Measurement, group: str) -> tuple[list[str], list[list[str]]]:
    """Headings and rows of one group of measures, in full."""
    placed = is_like_cohort(measurement)
    rows = []
    for key, measure in MEASURES.items():
        if measure.group == group:
            value = getattr(measurement.hrv, key)
            shown = _why_absent(key, measurement) if value is None else measure.format(value)
            places = [] if not placed else ["", ""] if value is None else describe_places(key, value)
            rows.append([measure.label, shown, *places, measure.meaning, describe_duration(measure.minimum_s)])
    cohorts = ["Healthy, 5th–95th", "Heart failure, 5th–95th"] if placed else []
    return [group, "Value", *cohorts, "Meaning", "Needs"], rows


def describe_places(key: str, value: float) -> list[str]:
    """Among the healthy, and among those with heart failure."""
    return [f"{_range(key, each.low, each.high)} · above {each.below_pct:.0f}%" for each in place(key, value)]


def _range(key: str, low: float, high: float) -> str:
    number = (MEASURES | FEATURES)[key].number
    return f"{number(low)} to {number(high)}"


def _why_absent(key: str, measurement: Measurement) -> str:
    return "no value" if is_long_enough(MEASURES[key], measurement.series.usable_s) else "too short"


def _hrv_sections(measurement: Measurement) -> list[Section]:
    placed = is_like_cohort(measurement)

    def item(key: str) -> Item:
        measure, value = MEASURES[key], getattr(measurement.hrv, key)
        if value is None:
            needs = f"Needs {describe_duration(measure.minimum_s)} of unbroken normal beats"
            return Item(measure.label, _why_absent(key, measurement), needs)
        if not placed:
            return Item(measure.label, measure.format(value), measure.meaning)
        healthy, failing = place(key, value)
        note = f"Healthy {_range(key, healthy.low, healthy.high)}; failure {_range(key, failing.low, failing.high)}"
        flag = "low" if value < healthy.low else "high" if value > healthy.high else ""
        # The cohort's coarse timing shapes its entropy, so a finer recorder would be flagged for that alone.
        return Item(measure.label, measure.format(value), note, "" if key == "sample_entropy" else flag)

    notes = ["Ranges are the cohort's 5th to 95th percentiles." if placed else "", measurement.method, ""]
    return [
        Section(group, tuple(item(key) for key in MEASURES if MEASURES[key].group == group), note)
        for group, note in zip(GROUPS, notes, strict=True)
    ]
