"""`heartcore ctg`, `holter`, `ihd` and `ecg`: their options. `outputs` does the work."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, zips or folders.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line for each record or row.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write all results to one CSV file.")]
Pdf = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Also write reports: to NAME.pdf, or one each into a folder.")
]
Label = Annotated[str, typer.Option(help="Patient label to print on a single report.")]


def ctg(files: Files, as_json: Json = False, csv: Csv = None, pdf: Pdf = None, label: Label = "") -> None:
    """Fetal state for each row of a table of CTG measurements."""
    _run("ctg", files, as_json, csv, pdf, label)


def holter(
    files: Files,
    as_json: Json = False,
    csv: Csv = None,
    pdf: Pdf = None,
    label: Label = "",
    unit: Annotated[Literal["ms", "s", "samples"] | None, typer.Option(help="Unit of a table's intervals.")] = None,
    column: Annotated[str | None, typer.Option(help="Heading of the column to read, or its number from 1.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="HZ", help="Sampling rate, for intervals in samples.")] = None,
    cleaning: Annotated[
        Literal["automatic", "timing", "toolkit", "none"], typer.Option(help="How beats are filtered.")
    ] = "automatic",
    detrend: Annotated[
        float | None, typer.Option(min=10, max=10_000, metavar="LAMBDA", help="Smoothness priors, as in Kubios.")
    ] = None,
    window: Annotated[
        float, typer.Option(min=120, max=600, metavar="SECONDS", help="Length of the LF and HF windows.")
    ] = 300,
    lomb: Annotated[bool, typer.Option("--lomb", help="Band powers as the PhysioNet Toolkit takes them.")] = False,
) -> None:
    """HRV and heart-failure band of Holter or chest-strap recordings."""
    from heartcore.holter import Settings

    read, settings = {"unit": unit, "column": column, "rate_hz": rate}, Settings(cleaning, detrend, window, lomb)
    _run("holter", files, as_json, csv, pdf, label, read=read, assess={"settings": settings})


def ihd(files: Files, as_json: Json = False, csv: Csv = None, pdf: Pdf = None, label: Label = "") -> None:
    """Ten-year risk and IHD level for each row of a table of patients."""
    _run("ihd", files, as_json, csv, pdf, label)


def ecg(
    files: Files,
    as_json: Json = False,
    csv: Csv = None,
    pdf: Pdf = None,
    label: Label = "",
    unit: Annotated[Literal["mV", "uV", "V"] | None, typer.Option(help="Unit of a table that states none.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="HZ", help="Sampling rate of a table that states none.")] = None,
) -> None:
    """Measurements and findings of ECG recordings."""
    _run("ecg", files, as_json, csv, pdf, label, read={"unit": unit, "sampling_rate_hz": rate})


def _run(
    study: str, files: list[Path], as_json: bool, csv: Path | None, pdf: Path | None, label: str, **options: Any
) -> None:
    from heartcore.batch import Options
    from heartcore.cli.outputs import Outputs, run

    if not run(Outputs(study, as_json, csv, pdf, label), files, Options(**options)):
        raise typer.Exit(1)
