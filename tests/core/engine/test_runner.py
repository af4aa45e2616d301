"""Builds in worker processes and on a cluster, and what a kill leaves."""

import os
import signal
import socket
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from building import QUICK, numbers
from planted import COMMAND, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.engine.schedule import missing


def fits(folder):
    return sorted(folder.glob("*.loopscope/results/Fit/*.zip"))


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def start_build(folder, *options):
    return subprocess.Popen([*COMMAND, "build", folder, "--no-importance", *options], stderr=subprocess.PIPE, text=True)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = write_planted(tmp_path_factory.mktemp("expected"))
    api.build(folder, api.Plan(importance=False), jobs=1)
    return numbers(folder)


def test_the_grid_is_whole_and_xgboost_on_all_comes_first(planted, expected):
    assert len(expected.query("subset != 'baseline'")) == 36
    assert expected.query("subset == 'baseline'")["algorithm"].tolist() == ["distance", "strength"]
    study = api.Study(planted)
    assert next(task for task in missing(study.results, api.Plan().tasks(study)) if isinstance(task, Fit)) == Fit("A")


@pytest.mark.parametrize("victim", ["build", "worker"])
def test_a_kill_keeps_finished_results_and_resumes(planted, expected, victim):
    with start_build(planted, "--jobs", "2", "--protocol", "strict", "--protocol", "paper") as build:
        finished = until(lambda: fits(planted))
        workers = [child for child in psutil.Process(build.pid).children() if "popen_loky" in " ".join(child.cmdline())]
        os.kill(build.pid if victim == "build" else workers[0].pid, signal.SIGKILL)
        message = build.communicate(timeout=60)[1]
    assert build.returncode != 0
    assert victim == "build" or ("A worker died" in message and "Error: " in message)
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    assert set(finished) <= set(fits(planted))
    api.build(planted, QUICK)
    found = numbers(planted).query("protocol == 'strict'")
    assert len(found.merge(expected)) == len(found) >= 4


@pytest.mark.exhaustive
def test_two_builds_at_once_share_the_work(planted, expected):
    with start_build(planted, "--jobs", "1") as one, start_build(planted, "--jobs", "1") as other:
        messages = [build.communicate(timeout=300)[1] for build in (one, other)]
    assert (one.returncode, other.returncode) == (0, 0), messages
    pd.testing.assert_frame_equal(numbers(planted), expected, check_exact=True)


@pytest.mark.exhaustive
def test_cluster_results_equal_local_ones_when_a_worker_is_killed(planted, expected, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    commands = [[*dask, "scheduler", *local, "--port", str(port)], worker, worker]
    cluster = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        with start_build(planted, "--scheduler", address) as build:
            until(lambda: len(fits(planted)) >= 3)
            assert build.poll() is None
            cluster[1].kill()
            message = build.communicate(timeout=300)[1]
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert build.returncode == 0, message
    pd.testing.assert_frame_equal(numbers(planted), expected, check_exact=True)
