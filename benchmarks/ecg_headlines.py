"""What PTB-XL's validation fold is told, by what its cardiologists read: python -m benchmarks.ecg_headlines"""

import pandas as pd

from heartcore import ecg
from heartcore.ecg.library import catalogue

_INTERVALS = ["pr_ms", "qrs_ms", "qtc_fridericia_ms", "qtc_bazett_ms"]


def main() -> None:
    records, rows = catalogue(), []
    for ecg_id, codes in records.matching(None, range(9, 10))["codes"].items():
        assessment = ecg.assess(records.recording(ecg_id))
        summary = ecg.summarise(assessment)
        label = "abnormal" if "NORM" not in codes else "normal" if codes <= {"NORM", "SR"} else "normal, with remarks"
        intervals = {name: getattr(assessment.measurements, name) for name in _INTERVALS}
        rows.append({"label": label, "tone": summary.verdicts[0].tone, "alert": bool(summary.alerts), **intervals})
    table = pd.DataFrame(rows)
    print(pd.crosstab(table["label"], table["tone"], margins=True), end="\n\n")
    print(table.groupby("label")["alert"].sum(), end="\n\n")
    print(table.loc[table["label"] == "normal", _INTERVALS].quantile([0.5, 0.975]).round())


if __name__ == "__main__":
    main()
