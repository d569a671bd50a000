"""The one line that a reader sees first, and what calls for attention above it."""

from heartcore.ecg.assessment import Assessment
from heartcore.ecg.classifier import Finding
from heartcore.ecg.ranges import BORDERLINE, DANGEROUS_QTC_MS, QRS_EXCESS_MS, QT_EXCESS_MS, WIDE_QRS_MS, is_child
from heartcore.summary import Tone, Verdict

_LIKELY = 0.7  # a finding that is less probable is only "possible"
_NOT_EXCLUDED = "No ECG reading rules out an acute infarction: go by symptoms, troponin and repeat ECGs."
_SHORT_NAMES = {
    "heart_rate_bpm": "rate",
    "pr_ms": "PR",
    "qrs_ms": "QRS",
    "qtc_fridericia_ms": "QTc",
    "qtc_bazett_ms": "QTc",
    "axis_deg": "axis",
}


def percent(probability: float) -> str:
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"


def measured_remarks(assessment: Assessment) -> list[str]:
    """Everything measured that is outside its usual range, the gravest first."""
    flags = assessment.flags
    remarks = [
        f"ST {word} in {', '.join(leads)}" for word in ("elevated", "depressed") if (leads := flags.st_leads(word))
    ]
    words = {_SHORT_NAMES[name]: word for name, word in flags.values.items()}
    words |= {_SHORT_NAMES[name]: word for name, word in flags.values.items() if word != BORDERLINE}
    return [*remarks, *flags.rhythm, *(f"{word} {name}" for name, word in words.items())]


def verdict(assessment: Assessment) -> Verdict:
    """Says "normal" only where the model does, and every measurement was made and is in its range."""
    classification, findings, remarks = assessment.classification, assessment.findings, measured_remarks(assessment)
    question = "Automated reading" + f" of {assessment.stretch_words} only" * assessment.is_partial
    measured = f"Measured: {'; '.join(remarks)}." if remarks else ""
    if reason := classification.not_classified_because:
        return Verdict(question, "Not classified", _sentences(reason, measured), "caution" if remarks else "neutral")
    if findings:
        grave = any("MI" in (finding.code, finding.superclass) for finding in findings) or alerts(assessment)
        answer = _listed([_worded(finding) for finding in findings])
        chances = f"Model probability: {', '.join(percent(finding.probability) for finding in findings)}."
        if any(finding.code == "PACE" for finding in findings):
            chances += " In a paced rhythm the model's other answers are untested: do not rely on them."
        return Verdict(question, answer, _sentences(chances, measured, _NOT_EXCLUDED), "danger" if grave else "caution")

    nothing = "None of the model's disease patterns reaches its threshold."
    if remarks:
        slight = all(remark.startswith(BORDERLINE) for remark in remarks)
        tone: Tone = "danger" if alerts(assessment) else "neutral" if slight else "caution"
        return Verdict(question, _listed(remarks), _sentences(nothing, _NOT_EXCLUDED), tone)
    normal = next(each for each in classification.superclasses if each.code == "NORM")
    unmeasured = dict.fromkeys(assessment.measurements.left_out.values())
    if unmeasured or not normal.present:
        why = (
            f"Not everything could be measured. {' '.join(unmeasured)}"
            if unmeasured
            else "Yet the model does not clear the ECG."
        )
        return Verdict(question, "Inconclusive: read the trace", _sentences(nothing, why, _NOT_EXCLUDED), "caution")
    detail = f"Model probability: {percent(normal.probability)}. Rate, intervals, axis and ST levels are in range."
    return Verdict(question, "Normal ECG pattern", _sentences(detail, _NOT_EXCLUDED), "good")


def alerts(assessment: Assessment) -> tuple[str, ...]:
    measured, flags = assessment.measurements, assessment.flags
    if measured.rhythm is None:
        return (
            "No repeating QRS complexes were found. That is noise or a loose lead, or else ventricular "
            "tachycardia, fibrillation or asystole: look at the trace and the patient.",
        )
    found = []
    if measured.rhythm.longest_rr_ms >= 3000:
        found.append(f"No beat was found for {measured.rhythm.longest_rr_ms / 1000:.1f} s.")
    if is_child(assessment.recording):
        return tuple(found)
    wide = (measured.qrs_ms or 0) >= WIDE_QRS_MS + QRS_EXCESS_MS
    if flags.st_elevated_in_neighbours:
        advice = (
            "With a wide QRS it can be secondary, but it can also be an acute infarction."
            if wide
            else "With symptoms, treat it as a possible acute infarction."
        )
        found.append(f"ST elevation in {', '.join(flags.st_leads('elevated'))}. {advice}")
    if (rate_bpm := measured.heart_rate_bpm) and (rate_bpm < 40 or rate_bpm > (120 if wide else 150)):
        ventricular = " with a wide QRS. Consider ventricular tachycardia, which the model does not know"
        found.append(f"Heart rate {rate_bpm} bpm{ventricular * (wide and rate_bpm > 120)}.")
    if (measured.qtc_fridericia_ms or 0) >= DANGEROUS_QTC_MS + QT_EXCESS_MS:
        partly = ", part of which is the wide QRS" if wide else ""
        found.append(f"QTc {measured.qtc_fridericia_ms} ms (Fridericia){partly}. Confirm it with the calipers.")
    return tuple(found)


def _worded(finding: Finding) -> str:
    name = finding.name if finding.name[:2].isupper() else finding.name[0].lower() + finding.name[1:]
    return name if finding.probability >= _LIKELY else f"possible {name}"


def _listed(phrases: list[str]) -> str:
    text = "; ".join(phrases)
    return text[0].upper() + text[1:]


def _sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)
