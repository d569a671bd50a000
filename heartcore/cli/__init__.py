"""The `heartcore` command. Each command imports what it needs when it runs, so that help comes at once."""

import sys

import typer

from heartcore.cli import assess, models, serve
from heartcore.errors import HeartCoreError

# Typer's own tracebacks print local variables, which can hold patient data.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (serve.serve, assess.ctg, assess.holter, assess.ihd, assess.ecg, models.train, models.evaluate):
    app.command()(command)
app.add_typer(models.data, name="data")


@app.callback(invoke_without_command=True)
def heartcore(context: typer.Context) -> None:
    """Fetal CTG, Holter HRV, ischemic heart disease and 12-lead ECG. Without a command, starts the dashboard."""
    if context.invoked_subcommand is None:
        serve.serve()


def main() -> None:
    try:
        app()
    except HeartCoreError as error:
        sys.exit(f"Error: {error}")
