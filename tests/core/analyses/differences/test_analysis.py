"""What `build --with differences` builds."""

from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.differences.tasks import Differences
from loopscope.core.features.site_signal import SiteSignal


def test_it_builds_what_the_page_opens_on_for_every_pair(tmp_path):
    folder = write_planted(tmp_path, A={}, B={}, C={}, D={})
    edit(folder, 'loops = "D.bedpe"\n', "")
    tasks = api.Plan(extras=["differences"]).tasks(api.Study(folder))
    compared = {("".join(task.cells), task.predicted) for task in tasks if isinstance(task, Differences)}
    assert compared == {("AB", False), ("AC", False), ("BC", False), ("AD", True), ("BD", True), ("CD", True)}
    assert SiteSignal("D", "REST") in tasks
