"""The queue of jobs."""

import threading
import time

import pytest

from loopscope.core import api
from loopscope.core.io import limits
from loopscope.dashboard.jobs import Job, Lane


def test_the_queue_has_a_limit_and_outlives_a_failure():
    lane, release, order = Lane(1, 0, warm=False), threading.Event(), []

    def fail(job, lane):
        release.wait(30)
        raise api.InputError("no good")

    lane.add(first := Job("first", fail))
    for number in range(limits.MAX_QUEUED_JOBS - 1):
        lane.add(Job("next", lambda job, lane, number=number: order.append(number)))
    with pytest.raises(api.InputError, match="the limit"):
        lane.add(Job("too many", fail))
    release.set()
    while any(job.active for job in lane.jobs):
        time.sleep(0.01)
    assert (first.state, first.status, order) == ("failed", "no good", list(range(limits.MAX_QUEUED_JOBS - 1)))
    lane.close()


@pytest.mark.parametrize("work", [lambda *_: bytearray(2**60), lambda job, lane: lane.call(job, bytearray, 2**60)])
def test_a_job_that_runs_out_of_memory_says_so(work, caplog):
    lane, job = Lane(1, 0, warm=False), Job("Ranking", work)
    lane.add(job)
    while job.active:
        time.sleep(0.01)
    lane.close()
    assert "of memory (Ranking)" in job.status
    assert not caplog.records
