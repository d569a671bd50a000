"""Both results for a patient, with whatever must be said before them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from heartcore.ihd import network
from heartcore.ihd.eligibility import first_objection, unanswered
from heartcore.ihd.inputs import Inputs, as_columns, in_words
from heartcore.ihd.ten_year import Risk, ten_year_risks

_CHEST_PAIN, _KNOWN_CVD = "Chest pain: urgent", "Known CVD"
_PRESSURE, _CHOLESTEROL, _KIDNEY = "Very high pressure", "Very high cholesterol", "Low eGFR"
_ADVICE = {
    _CHEST_PAIN: (
        "Current chest pain needs urgent clinical assessment, with an ECG. If it is present now, severe, or comes "
        "at rest, call the emergency number."
    ),
    _KNOWN_CVD: "Known cardiovascular disease means high risk already. Follow secondary-prevention guidance.",
    _PRESSURE: (
        "Blood pressure is 180/110 mmHg or more, in one figure or both. Confirm it and assess promptly, "
        "whatever the scores say."
    ),
    _CHOLESTEROL: (
        "Total cholesterol is over 8 mmol/L (309 mg/dL): high risk, whatever the scores say. "
        "Consider familial hypercholesterolaemia."
    ),
    _KIDNEY: (
        "eGFR is under 60 mL/min/1.73 m². If that persists it is chronic kidney disease: high risk, "
        "whatever the scores say."
    ),
}
_DOUBTFUL_BMI = (16, 45)


@dataclass(frozen=True, slots=True)
class Assessment:
    inputs: Inputs
    who: Risk
    score2: Risk
    prevent: Risk
    p_existing_ihd: float | None
    level: str | None
    level_withheld_because: str

    @property
    def risks(self) -> tuple[Risk, Risk, Risk]:
        return self.who, self.score2, self.prevent

    @property
    def leading_risk(self) -> Risk | None:
        """WHO 2019 or, where that gives no number, the next equation that does."""
        return next((risk for risk in self.risks if risk.cvd_pct is not None), None)

    @property
    def who_model(self) -> str:
        return "non-laboratory" if self.inputs.total_cholesterol_mmol_l is None else "laboratory"


def assess(inputs: Inputs) -> Assessment:
    return assess_many([inputs])[0]


def assess_many(patients: Sequence[Inputs]) -> list[Assessment]:
    if not patients:
        return []
    answers = as_columns(patients)
    probability = network.shipped().probability(answers)
    reasons = first_objection(
        answers,
        (answers["age"] < network.YOUNGEST, f"The network is for age {network.YOUNGEST} and over."),
        unanswered(answers, "The network", network.REQUIRED),
    )
    levels = [network.LEVELS[index] for index in network.level_of(probability).tolist()]
    return [
        Assessment(inputs, *risks, None if reason else chance, None if reason else level, reason)
        for inputs, risks, chance, level, reason in zip(
            patients, ten_year_risks(answers), probability.tolist(), levels, reasons, strict=True
        )
    ]


def screening_alerts(chest_pain: bool | None, known_cvd: bool | None) -> list[str]:
    """Advice that must not wait for the rest of the form."""
    return [_ADVICE[name] for name, given in ((_CHEST_PAIN, chest_pain), (_KNOWN_CVD, known_cvd)) if given]


def alerts(inputs: Inputs) -> dict[str, str]:
    """Findings that matter more than any score, each with its advice."""
    present = {
        _CHEST_PAIN: inputs.chest_pain,
        _KNOWN_CVD: inputs.known_cvd,
        _PRESSURE: (inputs.systolic_mmhg or 0) >= 180 or (inputs.diastolic_mmhg or 0) >= 110,
        _CHOLESTEROL: (inputs.total_cholesterol_mmol_l or 0) > 8,
        _KIDNEY: inputs.egfr is not None and inputs.egfr < 60,
    }
    return {name: _ADVICE[name] for name, found in present.items() if found}


def caveats(inputs: Inputs) -> list[str]:
    """Conditions on this patient's results that come from how they were entered."""
    found = []
    unasked = [name for name in ("chest_pain", "known_cvd") if getattr(inputs, name) is None]
    if unasked and not (inputs.chest_pain or inputs.known_cvd):
        found.append(
            f"Not answered: {in_words(unasked)}. The results are valid only if both chest pain and "
            "cardiovascular disease are absent."
        )
    bmi = inputs.bmi
    if bmi and inputs.waist_cm is None and not _DOUBTFUL_BMI[0] <= bmi <= _DOUBTFUL_BMI[1]:
        found.append(f"A BMI of {bmi:.0f} is rare. Check that pounds and kilograms are not mixed up.")
    if inputs.unread_columns:
        found.append(
            f"Not read, since the template has no such column: {', '.join(inputs.unread_columns)}. "
            "Use the template's heading if this is an answer."
        )
    return found


def as_json(assessment: Assessment) -> dict[str, Any]:
    inputs = assessment.inputs
    withheld = [risk.withheld_because for risk in assessment.risks] + [assessment.level_withheld_because]
    return {
        "id": inputs.identifier or None,
        "p_existing_ihd": assessment.p_existing_ihd,
        "level": assessment.level,
        "who_10y_pct": assessment.who.cvd_pct,
        "who_10y_chd_pct": assessment.who.chd_pct,
        "who_model": None if assessment.who.cvd_pct is None else assessment.who_model,
        "score2_10y_pct": assessment.score2.cvd_pct,
        "prevent_10y_pct": assessment.prevent.cvd_pct,
        "prevent_10y_chd_pct": assessment.prevent.chd_pct,
        "bmi": inputs.bmi,
        "notes": [*alerts(inputs).values(), *caveats(inputs), *dict.fromkeys(filter(None, withheld))],
    }


def overview(assessment: Assessment) -> dict[str, str | float | None]:
    inputs, chance = assessment.inputs, assessment.p_existing_ihd
    percentages = {f"{risk.equation} 10 y, %": risk.cvd_pct for risk in assessment.risks}
    percentages["Diagnosed IHD, %"] = None if chance is None else 100 * chance
    return {
        **({"ID": inputs.identifier} if inputs.identifier else {}),
        "Age": inputs.age,
        "Sex": inputs.sex,
        "Attention": "; ".join(alerts(inputs)),
        **{heading: None if value is None else round(value, 1) for heading, value in percentages.items()},
        "Level": assessment.level,
        "Conditions": " ".join(caveats(inputs)),
    }
