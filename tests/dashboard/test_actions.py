"""What buttons ask of the server."""

import time

from planted import write_planted

from loopscope.core import steps
from loopscope.dashboard.actions import perform
from loopscope.dashboard.view import View


def test_the_example_button_switches_to_the_downloaded_study(opened, planted, monkeypatch):
    monkeypatch.setattr(steps, "example", lambda name, folder, report: write_planted(folder, Real={}))
    session, _ = opened(planted)
    perform(View(session, {}), "encode-example")
    while any(job.active for job in session.lanes.asked.jobs):
        time.sleep(0.05)
    assert session.study.cells == ["Real"]
    assert session.lanes.background.jobs
