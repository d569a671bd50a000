"""`heartcore serve`."""

from typing import Annotated

import typer

from heartcore.paths import APP_ROOT


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free port from 8501.")] = None,
    host: Annotated[str, typer.Option(help="Address to listen on. Any other lets other machines in.")] = "127.0.0.1",
    public_name: Annotated[str, typer.Option(help="Host name in users' browsers, behind a proxy.")] = "localhost",
) -> None:
    """Start the dashboard."""
    from streamlit.web import cli

    options = ["--server.address", host, "--browser.serverAddress", public_name]
    if port:
        options += ["--server.port", str(port)]
    cli.main(["run", str(APP_ROOT / "app.py"), *options], prog_name="streamlit")
