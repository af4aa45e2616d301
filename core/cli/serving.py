"""Commands that need the dashboard. It is imported only when they run, so the core stands without Dash."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import StudyPath, progress

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="[default: 8050, or the next free one]")]
Browser = Annotated[bool, typer.Option(help="Open the dashboard in a browser.")]
Token = Annotated[str | None, typer.Option(envvar="LOOPSCOPE_TOKEN", help="The link's secret. [default: random]")]
NoToken = Annotated[bool, typer.Option("--no-token", help="Let in every user of this machine. On loopback only.")]
UrlPrefix = Annotated[str, typer.Option(help="The path under which a proxy shows the dashboard.")]


def serve(
    study: Annotated[Path, typer.Argument(help="A study, or a folder to make one in.")] = Path(),
    port: Port = None,
    browser: Browser = True,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    token: Token = None,
    no_token: NoToken = False,
    url_prefix: UrlPrefix = "",
    read_only: Annotated[bool, typer.Option("--read-only", help="Show stored results; change nothing.")] = False,
    build: Annotated[bool, typer.Option(help="Build missing results in the background.")] = True,
) -> None:
    """Open the dashboard."""
    from ...dashboard.server import Options, run_server

    run_server(study, Options(host, port, browser, token, read_only, build, no_token, url_prefix))


def demo(
    folder: Annotated[Path, typer.Option("--dir", help="Where to keep the simulated study.")] = Path("loopscope-demo"),
    port: Port = None,
    browser: Browser = True,
    token: Token = None,
    no_token: NoToken = False,
    url_prefix: UrlPrefix = "",
) -> None:
    """Build a simulated study, offline, and open the dashboard."""
    from .. import api

    typer.echo(f"Simulating a study in {folder}. For real data: loopscope example encode DIR", err=True)
    with progress() as report:
        study = api.example("simulated", folder)
        api.build(study, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False), report=report)
    serve(study, port, browser, token=token, no_token=no_token, url_prefix=url_prefix)


def export(
    study: StudyPath,
    folder: Annotated[Path, typer.Option("--output", "-o", help="The folder to write into.")] = Path(
        "loopscope-export"
    ),
    protocol: Annotated[str, typer.Option(help="strict or paper.")] = "strict",
    images: Annotated[bool, typer.Option(help="Write SVG, PDF and PNG files too, if Kaleido is installed.")] = True,
) -> None:
    """Write the stored results as tables, figures and one offline HTML report."""
    from ...dashboard.export.report import export_study

    with progress() as report:
        typer.echo(f"Wrote {export_study(study, folder, protocol, images, report)}", err=True)
