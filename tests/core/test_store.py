"""The store under change and under faults, and the workers."""

import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import zipfile

import pandas as pd
import psutil
import pytest
from planted import COMMAND, FILES, cli, edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.engine.schedule import missing
from loopscope.core.features.columns import TrackColumns
from loopscope.core.features.subsets import STANDARD, saved_subsets
from loopscope.core.io import limits

QUICK = api.Plan(subsets=["all", "tf"], algorithms=["xgboost"], importance=False)


def numbers(study):
    return api.metrics(study).drop(columns="seconds")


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
    assert next(task for task in missing(study, api.Plan().tasks(study)) if isinstance(task, Fit)) == Fit("A")


def test_a_second_build_does_nothing_and_a_changed_track_redoes_only_its_own(planted):
    plan = api.Plan(subsets=["architectural", "tf"], algorithms=["xgboost"], importance=False)
    assert api.build(planted, plan) > 0
    (planted / "A_YY1.narrowPeak").touch()
    assert api.build(planted, plan) == 0
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    assert "tf" not in set(numbers(planted)["subset"])
    study = api.Study(planted)
    todo = missing(study, plan.tasks(study))
    assert [type(task).__name__ for task in todo] == ["ReadTrackFile", TrackColumns.__name__, "Fit"]
    assert todo[-1].subset == STANDARD["tf"]


def test_a_zipped_study_opens_elsewhere_even_without_its_inputs(planted, tmp_path):
    api.build(planted, QUICK)
    before = numbers(planted)
    shutil.unpack_archive(shutil.make_archive(tmp_path / "shared", "zip", planted), moved := tmp_path / "elsewhere")
    shutil.rmtree(planted)
    assert api.build(moved, QUICK) == 0
    for path in (*moved.glob("*.narrowPeak"), moved / "A.bedpe"):
        path.unlink()
    shutil.rmtree(moved / "study.loopscope/cache")
    pd.testing.assert_frame_equal(numbers(moved), before)
    for path in moved.rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            assert {name.rpartition(".")[2] for name in archive.namelist()} <= {"parquet", "npy", "json"}


def test_format_1_still_opens_whole(tmp_path):
    folder = shutil.copytree(FILES / "format-1", tmp_path / "old")
    stored = pd.read_csv(folder / "metrics.tsv", sep="\t")
    pd.testing.assert_frame_equal(api.metrics(folder)[list(stored)[:10]], stored.iloc[:, :10], rtol=1e-5)
    assert list(saved_subsets(api.Study(folder))) == ["mine"]
    assert api.build(folder, api.Plan(subsets=["mine"], algorithms=["xgboost"])) == 0
    assert api.importance(folder, "A", "mine").sum(axis=1).idxmax() == "REST"


def test_a_newer_store_is_refused(planted):
    (planted / "study.loopscope").mkdir()
    (planted / "study.loopscope/format.json").write_text('{"format": 2}')
    with pytest.raises(api.InputError, match="newer LoopScope"):
        api.Study(planted)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:900] + b"\0" * 9 + data[909:]]
)
def test_a_damaged_result_is_reported_and_redone(planted, damage, caplog):
    api.build(planted, QUICK)
    before, path = numbers(planted), api.Study(planted).result_path(Fit("A"))
    path.write_bytes(damage(path.read_bytes()))
    assert len(numbers(planted)) == len(before) - 1
    assert "was damaged" in caplog.text
    assert api.build(planted, QUICK) == 1
    pd.testing.assert_frame_equal(numbers(planted), before)


def test_a_full_disk_loses_nothing(planted, monkeypatch):
    api.build(planted, QUICK)
    api.add_subset(planted, "mine", ["REST"])
    before = numbers(planted)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(api.InputError, match="is full"):
            api.add_subset(planted, "more", ["YY1"])
        with pytest.raises(api.InputError, match="is full"):
            api.build(planted, api.Plan(subsets=["mine"], algorithms=["dt"], importance=False))
    pd.testing.assert_frame_equal(numbers(planted), before)
    assert list(saved_subsets(api.Study(planted))) == ["mine"]
    assert not list(planted.rglob("*.tmp"))
    assert api.build(planted, api.Plan(subsets=["mine"], algorithms=["dt"], importance=False)) == 1


def test_an_input_that_changes_under_a_build_stores_nothing_stale(planted):
    study = api.Study(planted)
    study.key(Fit("A"))
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    with pytest.raises(api.InputError, match=r"A_YY1\.narrowPeak changed"):
        study.run(Fit("A"))
    assert not list(planted.rglob("*.zip"))


def test_a_job_that_cannot_fit_is_refused_with_the_remedy(planted, monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 10**6)
    with pytest.raises(api.InputError, match=r"needs about.*max_loops"):
        api.Study(planted).run(Fit("A"))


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


def test_two_builds_at_once_share_the_work(planted, expected):
    with start_build(planted, "--jobs", "1") as one, start_build(planted, "--jobs", "1") as other:
        messages = [build.communicate(timeout=300)[1] for build in (one, other)]
    assert (one.returncode, other.returncode) == (0, 0), messages
    pd.testing.assert_frame_equal(numbers(planted), expected, check_exact=True)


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


def test_metrics_command(planted):
    assert (
        cli("build", planted, "--subset", "tf", "--algorithm", "dt", "--algorithm", "mlp", "--no-importance").returncode
        == 0
    )
    header, *rows = (line.split("\t") for line in cli("metrics", planted / "study.toml").stdout.splitlines())
    assert " ".join(header[:10]) == "protocol cell_line subset algorithm accuracy precision recall f1 auroc auprc"
    assert [["strict", "A", "tf", name] in [row[:4] for row in rows] for name in ("dt", "mlp", "svm")] == [
        True,
        True,
        False,
    ]
    edit(planted, "simulated", "simulate")
    assert (
        cli("metrics", planted).stderr
        == "Error: study.toml: top level: unknown key 'simulate'. Did you mean 'simulated'?\n"
    )
