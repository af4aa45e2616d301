"""What buttons ask of the server."""

import threading
import time

from planted import write_planted

from loopscope.core import steps
from loopscope.core.features.subsets import custom_subset, save_subset, saved_subsets
from loopscope.dashboard.actions import perform
from loopscope.dashboard.jobs import Job
from loopscope.dashboard.pages import page_at
from loopscope.dashboard.view import PAGE, View, blocks_of


def test_the_example_button_switches_to_the_downloaded_study(opened, planted, monkeypatch):
    monkeypatch.setattr(steps, "example", lambda name, folder, report: write_planted(folder, Real={}))
    session, _ = opened(planted)
    perform(View(session, {}), "encode-example")
    while any(job.active for job in session.lanes.asked.jobs):
        time.sleep(0.05)
    assert session.study.cells == ["Real"]
    assert session.lanes.background.jobs


def test_one_press_builds_what_a_section_lacks_beyond_its_first_missing_result(opened, planted):
    session, _ = opened(planted)
    perform(View(session, {PAGE: "/importance", "algorithm": "dt", "permuted": "dt"}), "build")
    while any(job.active for job in session.jobs):
        time.sleep(0.05)
    view = View(session, {"algorithm": "dt", "permuted": "dt"})
    shown = [block for section in page_at("/importance", session).sections for block in blocks_of(section, view)]
    assert view.missing == []
    assert "mean-signal" in [getattr(block, "name", "") for block in shown]


def test_cancel_cancels_only_what_it_names(opened, planted):
    session, _ = opened(planted)
    release = threading.Event()
    jobs = [Job(title, lambda job, lane: release.wait()) for title in "abc"]
    for job in jobs:
        session.lanes.background.add(job)
    for _ in range(2):
        perform(View(session, {}), "cancel", jobs[1].number)
    assert [job.active for job in jobs] == [True, False, True]
    perform(View(session, {}), "cancel-background")
    assert not any(job.active for job in jobs)
    release.set()


def test_deleting_a_subset_can_be_undone(opened, planted):
    session, _ = opened(planted)
    mine, other = custom_subset("mine", ["REST"], [(450, 550)]), custom_subset("other", ["RAD21"])
    for subset in (mine, other):
        save_subset(session.study, subset)
    view = View(session, {"subsets": "all,mine", "reference": "mine"})
    assert perform(view, "delete-subset", "mine") == "?subsets=all&reference="
    perform(view, "delete-subset", "mine")
    assert saved_subsets(session.study) == {"other": other}
    assert perform(View(session, {"subsets": "all"}), "restore-subset", "mine") == "?subsets=all,mine"
    assert saved_subsets(session.study) == {"mine": mine, "other": other}


def test_saving_twice_is_harmless_and_automatic_names_never_collide(opened, planted, monkeypatch):
    session, _ = opened(planted)
    monkeypatch.setattr(session, "build", lambda title, tasks: None)
    save_subset(session.study, custom_subset("REST", ["RAD21"]))
    for form in ({"ticked": "REST"}, {"ticked": "REST,RAD21", "name": "both"}, {"ticked": "REST,RAD21"}):
        for _ in range(2):
            perform(View(session, form), "run-subset")
    saved = {name: subset.tracks for name, subset in saved_subsets(session.study).items()}
    assert saved == {"REST": ("RAD21",), "REST (2)": ("REST",), "both": ("RAD21", "REST")}
