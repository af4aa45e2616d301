"""What surrounds every page: navigation, the study's name, the protocol switch and the jobs."""

from typing import Any

from dash import dcc, html

from .blocks import Button, Choice
from .components.controls import attributes, draw_control
from .jobs import Job
from .pages import PAGES
from .session import Session
from .view import STUDY, Page, View
from .wording import PROTOCOL_LABELS, REAL_EXAMPLE, SIMULATED, TESTED_ON

_POLL_MS = 1000  # how often a page asks about jobs and new results
_STORE_NOTICES_SHOWN = 3  # the latest ones


def layout(slots: int) -> html.Div:
    """The empty page, with this many slots for sections."""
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
    """The header: navigation, the page's title, the study, the protocol switch and what must be said of them."""
    links = [
        html.A(page.title, href=page.path, **attributes(aria_current="page" if page is current else "false"))
        for page in PAGES
    ]
    theme = html.Button("◐", id="theme", title="Light or dark", **attributes(aria_label="Light or dark"))
    rows: list[Any] = [html.Nav([html.Strong("LoopScope"), *links, theme])]
    view.text(STUDY)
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
        rows.append(_simulated_banner(view.session))
    return rows


def _simulated_banner(session: Session) -> html.Div:
    words: list[Any] = [
        html.Strong(SIMULATED),
        " Nothing here is biology. For the real example run ",
        html.Code(REAL_EXAMPLE),
    ]
    parts = [html.Span(words)]
    if not session.read_only:
        parts.append(draw_control(Button("Get it now (43 MB)", action=["encode-example"])))
        parts.append(draw_control(Button("Start my own study", action=["own-study"])))
    return html.Div(parts, className="simulated")


def _job(job: Job, queued_behind: int = 0) -> html.Div:
    title = f"{job.title} (then {queued_behind} more)" if queued_behind else job.title
    parts: list[Any] = [html.Strong(title)]
    if job.state not in ("failed", "queued"):
        filled = {} if job.share is None else attributes(value=f"{job.share:.2f}")
        parts.append(html.Progress(max="1", **filled))
    button = Button("Dismiss" if job.state == "failed" else "Cancel", action=["cancel", job.number])
    parts += [html.Span(job.status), draw_control(button)]
    if queued_behind:
        parts.append(draw_control(Button(f"Cancel all {queued_behind + 1}", action=["cancel-background"])))
    return html.Div(parts, className=f"job {job.state}")


def jobs_panel(session: Session) -> list[html.Div]:
    """A row for each notice and each unfinished or failed job. Queued background jobs are only counted."""
    notices = [session.notice]
    if session.has_study():
        notices += session.study.store.notices[-_STORE_NOTICES_SHOWN:]
    rows = [html.Div(notice, className="job failed") for notice in notices if notice]
    if not session.jobs:
        return rows
    rows += [_job(job) for job in session.lanes.asked.jobs if job.active or job.state == "failed"]
    background = session.lanes.background.jobs
    queued = sum(job.state == "queued" for job in background)
    for job in background:
        if job.state == "running":
            rows.append(_job(job, queued))
        elif job.state == "failed":
            rows.append(_job(job))
    return rows
