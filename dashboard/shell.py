"""What surrounds every page: the side bar, the heading and the jobs."""

from typing import Any

from dash import dcc, html

from .blocks import Button
from .components.controls import attributes, draw_control
from .jobs import Job
from .pages import GROUPS, PROMINENT
from .session import Session
from .view import STUDY, Page, View
from .wording import REAL_EXAMPLE, SIMULATED, TESTED_ON

_STORE_NOTICES_SHOWN = 3  # the latest ones


def _side_bar() -> html.Aside:
    """It is never drawn again, so it keeps the keyboard's focus. `assets/navigation.js` marks the current page."""
    groups = []
    for name, pages in GROUPS.items():
        links = [
            html.A(page.title, href=page.path, className="prominent" if page in PROMINENT else "") for page in pages
        ]
        groups.append(html.Div([html.Span(name), *links], role="group", **attributes(aria_label=name)))
    theme = html.Button("◐", id="theme", title="Light or dark", **attributes(aria_label="Light or dark"))
    box = dcc.Input(id="gene-search", type="text", placeholder="Name or locus", list="found-genes", autoComplete="off")
    return html.Aside(
        [
            html.A("Skip to the page", href="#content", className="skip"),
            html.Div([html.Strong("LoopScope"), theme], className="brand"),
            html.Label([html.Span("Find a gene"), html.Div(box, className="field")], className="search"),
            html.Datalist(id="found-genes"),
            html.Nav(groups, **attributes(aria_label="Pages")),
        ],
        id="side-bar",
    )


def layout(slots: int) -> html.Div:
    """The empty page, with this many slots for sections."""
    stores = ("location", "server-state", "drawn", "action", "acted", "uploaded")
    content = [
        html.Div(id="connection", role="alert"),
        html.Header(id="frame"),
        html.Div(id="problem", role="alert"),
        html.Main([html.Section(id=f"section-{slot}") for slot in range(slots)]),
        html.Div(id="jobs", role="status"),
    ]
    return html.Div([*(dcc.Store(id=name) for name in stores), _side_bar(), html.Div(content, id="content")], id="app")


def frame(view: View, current: Page) -> list[Any]:
    """The header: the page's title, the study and what must be said of them."""
    view.text(STUDY)
    if not view.session.has_study():
        return []
    study = view.study
    heading = [
        html.H1(current.title),
        html.Span(study.spec.name, className="study"),
        html.Span(study.assembly.name, className="assembly", title="Genome assembly"),
    ]
    if view.session.read_only:
        heading.append(html.Span("read-only", className="assembly"))
    rows = [html.Div(heading, className="heading")]
    if current.protocol and view.text("protocol") and view.protocol != current.protocol:
        words = f"This page always tests {TESTED_ON[current.protocol]}, whatever you chose on another."
        rows.append(html.Div(words, className="note fixed"))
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
        parts.append(draw_control(Button("Get it now (46 MB)", action=["encode-example"])))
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
