"""What surrounds every page: navigation, the study's name, the protocol switch and the jobs."""

from typing import Any

from dash import dcc, html

from .blocks import Button, Choice
from .components.controls import attributes, draw_control
from .jobs import Job
from .pages import PAGES
from .session import Session
from .view import Page, View
from .wording import PROTOCOL_LABELS, REAL_EXAMPLE, SIMULATED, TESTED_ON

_POLL_MS = 1000


def layout(slots: int) -> html.Div:
    stores = ("location", "server-state", "drawn", "jobs-shown", "action", "acted", "uploaded")
    return html.Div(
        [
            *(dcc.Store(id=name) for name in stores),
            dcc.Interval(id="poll", interval=_POLL_MS),
            html.Header(id="frame"),
            html.Div(id="jobs", role="status"),
            html.Div(id="problem", role="alert"),
            html.Main([html.Section(id=f"section-{slot}") for slot in range(slots)]),
        ],
        id="app",
    )


def frame(view: View, current: Page) -> list[Any]:
    links = [
        html.A(page.title, href=page.path, **attributes(aria_current="page" if page is current else "false"))
        for page in PAGES
    ]
    theme = html.Button("◐", id="theme", title="Light or dark", **attributes(aria_label="Light or dark"))
    rows: list[Any] = [html.Nav([html.Strong("LoopScope"), *links, theme])]
    view.text("_study")
    if not view.session.has_study():
        return rows
    study = view.study
    heading = [
        html.H1(current.title),
        html.Span(study.spec.name, className="study"),
        html.Span(study.assembly.name, className="assembly", title="Genome assembly"),
    ]
    if view.session.read_only:
        heading.append(html.Span("read-only", className="assembly"))
    rows.append(
        html.Div(
            [*heading, draw_control(Choice("Tested on", "protocol", PROTOCOL_LABELS, view.protocol))],
            className="heading",
        )
    )
    if current.protocol not in (None, view.protocol):
        rows.append(
            html.P(
                f"The switch does not apply here: this page always tests {TESTED_ON[str(current.protocol)]}.",
                className="note fixed",
            )
        )
    if study.spec.simulated:
        offer = (
            [] if view.session.read_only else [draw_control(Button("Get it now (43 MB)", action=["encode-example"]))]
        )
        words: list[Any] = [
            html.Strong(SIMULATED),
            " Nothing here is biology. For the real example run ",
            html.Code(REAL_EXAMPLE),
        ]
        rows.append(html.Div([html.Span(words), *offer], className="simulated"))
    return rows


def _job(job: Job, more: int = 0) -> html.Div:
    failed = job.state == "failed"
    bar = (
        []
        if failed or job.state == "queued"
        else [html.Progress(max="1", **({} if job.share is None else attributes(value=f"{job.share:.2f}")))]
    )
    title = job.title + (f" (then {more} more)" if more else "")
    button = draw_control(Button("Dismiss" if failed else "Cancel", action=["cancel", job.number]))
    return html.Div([html.Strong(title), *bar, html.Span(job.status), button], className=f"job {job.state}")


def jobs_panel(session: Session) -> list[html.Div]:
    notices = [session.notice, *(session.study.store.notices[-3:] if session.has_study() else ())]
    rows = [html.Div(notice, className="job failed") for notice in notices if notice]
    if not session.jobs:
        return rows
    background = session.lanes.background.jobs
    waiting = sum(job.state == "queued" for job in background)
    rows += [_job(job) for job in session.lanes.asked.jobs if job.active or job.state == "failed"]
    return rows + [_job(job, waiting * job.active) for job in background if job.state in ("running", "failed")]
