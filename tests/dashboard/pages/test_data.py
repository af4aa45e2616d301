"""The Data page without a browser."""

from dataclasses import replace

import pytest
from planted import edit
from small_files import CHAIN, PEAKS, write_files

from loopscope.core import api
from loopscope.core.analyses.check.findings import Finding
from loopscope.core.io.report import Report
from loopscope.core.study.entries import Entry
from loopscope.dashboard.actions import perform
from loopscope.dashboard.blocks import Controls, Text
from loopscope.dashboard.pages.data import saving
from loopscope.dashboard.pages.data.files import unsaved_note
from loopscope.dashboard.pages.data.report import report
from loopscope.dashboard.pages.data.saving import current_form, keep, save_study
from loopscope.dashboard.view import View


@pytest.fixture(autouse=True)
def _no_workers(monkeypatch):
    monkeypatch.setattr(saving, "_check", lambda session: None)


def test_edits_are_kept_until_they_are_saved_and_tell_of_an_edit_from_outside(opened, planted):
    session, _ = opened(planted)
    keep(session, current_form(session))
    assert unsaved_note(session) == ""
    edited = replace(current_form(session), name="Mine")
    keep(session, edited)
    assert (current_form(session), unsaved_note(session)) == (edited, "Unsaved changes.")
    edit(planted, "n_estimators = 20", "n_estimators = 30")
    assert "edited meanwhile" in unsaved_note(session)
    save_study(session, edited)
    keep(session, edited)
    spec = api.Study(planted).spec
    assert (spec.name, spec.algorithms["rf"], unsaved_note(session)) == ("Mine", {"n_estimators": 30}, "")


def test_a_draft_of_init_can_be_finished(opened, tmp_path):
    api.init(write_files(tmp_path, {"K562_CTCF.bed": PEAKS, "ENCFF000AAA.bed": PEAKS}))
    session, _ = opened(tmp_path)
    form = current_form(session)
    assert (form.assembly, [entry.role for entry in form.entries]) == (None, ["track", "not used"])
    entries = (form.entries[0], Entry("ENCFF000AAA.bed", "track", "K562", "RAD21"))
    save_study(session, replace(form, entries=entries, assembly="hg19"))
    assert api.Study(tmp_path).tracks("K562") == ["CTCF", "RAD21"]


def test_a_chain_must_be_a_listed_file_of_the_folder(opened, planted):
    session, _ = opened(write_files(planted, {"to19.chain": CHAIN}))
    form = current_form(session)
    entries = [replace(e, liftover="to19.chain") if e.role == "loops" else e for e in form.entries]
    with pytest.raises(api.InputError, match="not used as a liftover chain"):
        save_study(session, replace(form, entries=tuple(entries)))
    save_study(session, replace(form, entries=(*entries, Entry("to19.chain", "liftover chain"))))
    assert api.Study(planted).line("A").loops[0].liftover == "to19.chain"


def test_the_report_puts_warnings_first_claims_no_more_than_was_checked_and_applies_sites(opened, planted):
    session, _ = opened(planted)
    session.findings = [
        Finding("A loops", "A.bedpe", Report("A.bedpe", "BEDPE", 5)),
        Finding("A", warning="Few loops are kept.", suggested_sites="REST"),
    ]
    _, warning, offer, passed, *_ = report(View(session, {}))
    assert (warning, passed) == (Text("A: Few loops are kept.", "warning"), Text("Every file was read.", "finding"))
    assert isinstance(offer, Controls)
    perform(View(session, {}), *offer.items[0].action)
    assert api.Study(planted).line("A").sites == "REST"
    session.refresh()
    assert session.findings == []  # they were of the study as it was before


def test_a_study_started_from_a_simulated_one_has_nothing_of_it(opened, planted):
    before = (planted / "study.toml").read_text()
    session, _ = opened(planted)
    assert perform(View(session, {}), "own-study") == "/data"
    assert current_form(session).entries == ()
    write_files(session.path.parent, {"K562_CTCF.bed": PEAKS})
    save_study(session, replace(current_form(session), assembly="hg19"))
    session.refresh()
    assert (session.study.sources, session.study.spec.simulated) == (["K562_CTCF.bed"], False)
    assert (planted / "study.toml").read_text() == before
