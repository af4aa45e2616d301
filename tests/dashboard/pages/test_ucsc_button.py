import time

from loopscope.core.io.user_cache import cache_path
from loopscope.dashboard.edits import Form
from loopscope.dashboard.pages.data.saving import current_form
from loopscope.dashboard.pages.data.ucsc_button import button_label, get_from_ucsc


def test_the_genome_can_be_fetched_before_any_track_is_there(ucsc, opened, tmp_path):
    session, _ = opened(tmp_path)
    empty = Form((), "dm6", "Fly")
    assert button_label(session, Form((), "", "Fly")) == ""
    form = get_from_ucsc(session, empty)
    while any(job.active for job in session.jobs):
        time.sleep(0.05)
    assert (cache_path() / "ucsc/dm6/dm6.2bit").is_file()
    assert not session.path.exists()
    assert [entry.role for entry in current_form(session).entries] == ["genome", "genes"]
    assert button_label(session, form) == ""
    assert button_label(session, empty) == "Get the dm6 genome and genes from UCSC (already downloaded)"
