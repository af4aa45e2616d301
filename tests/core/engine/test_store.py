"""The store under faults, and when it is moved."""

import errno
import hashlib
import json
import os
import shutil
import zipfile

import pandas as pd
import pytest
from building import QUICK, numbers
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.engine.store import Store
from loopscope.core.features.subsets import saved_subsets
from loopscope.core.pairs.sites import Sites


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


def test_a_newer_store_is_refused(planted):
    (planted / "study.loopscope").mkdir()
    (planted / "study.loopscope/format.json").write_text('{"format": 3}')
    with pytest.raises(api.InputError, match="newer LoopScope"):
        api.Study(planted)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:900] + b"\0" * 9 + data[909:]]
)
def test_a_damaged_result_is_reported_and_redone(planted, damage, caplog):
    api.build(planted, QUICK)
    before, path = numbers(planted), api.Study(planted).results.path(Fit("A"))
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


def test_new_content_of_the_same_size_and_time_is_noticed(tmp_path):
    path, other = tmp_path / "peaks.bed", tmp_path / "other.bed"
    path.write_text("one")
    other.write_text("two")
    shutil.copystat(path, other)
    before = Store(tmp_path / "store").content_hash("peaks.bed", path)
    other.replace(path)
    assert Store(tmp_path / "store").content_hash("peaks.bed", path) == hashlib.sha256(b"two").hexdigest() != before


def test_a_file_rewritten_in_place_with_its_time_put_back_is_noticed(tmp_path):
    path = tmp_path / "peaks.bed"
    path.write_text("one")
    store, first = Store(tmp_path / "store", read_only=True), path.stat()
    store.content_hash("peaks.bed", path)
    while path.stat().st_ctime_ns == first.st_ctime_ns:  # the file system's clock moves in ticks
        path.write_text("two")
        os.utime(path, ns=(first.st_atime_ns, first.st_mtime_ns))
    assert store.content_hash("peaks.bed", path) == hashlib.sha256(b"two").hexdigest()


def test_stamps_of_size_and_time_alone_still_give_absent_files_their_hash(tmp_path):
    (tmp_path / "inputs.json").write_text(json.dumps({"gone.bed": {"stamp": [3, 1], "sha256": "abc"}}))
    assert Store(tmp_path).content_hash("gone.bed", tmp_path / "gone.bed") == "abc"


@pytest.mark.parametrize("linked", ["", "locks", "results", "results/Sites", "cache"])
def test_nothing_is_written_through_a_linked_folder(planted, tmp_path, linked):
    (outside := tmp_path / "outside").mkdir()
    link = planted / "study.loopscope" / linked
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside)
    with pytest.raises(api.InputError, match=f"{link} is a symbolic link"):
        api.build(planted, QUICK, jobs=1)
    assert not list(outside.iterdir())


def test_nothing_is_written_through_a_linked_file(planted, tmp_path):
    (outside := tmp_path / "outside.json").write_text("{}")
    (store := planted / "study.loopscope").mkdir()
    for name in ("inputs.json", "format.json", "subsets.json"):
        (store / name).symlink_to(outside)
    api.Study(planted).run(Sites("A"))
    api.add_subset(planted, "mine", ["REST"])
    (store / "locks/subsets").unlink(missing_ok=True)
    (store / "locks/subsets").symlink_to(outside)
    with pytest.raises(api.InputError, match="symbolic link"):
        api.add_subset(planted, "other", ["YY1"])
    assert outside.read_text() == "{}"


def test_a_linked_study_builds_from_linked_inputs_and_a_linked_store_still_shows(planted, tmp_path):
    peaks = planted / "A_RAD21.narrowPeak"
    peaks.symlink_to(peaks.rename(tmp_path / peaks.name))
    (tmp_path / "link").symlink_to(planted)
    count = len(api.Study(tmp_path / "link").run(Sites("A")).sites)
    store = planted / "study.loopscope"
    store.symlink_to(store.rename(tmp_path / "moved"))
    assert len(api.Study(planted).stored(Sites("A")).sites) == count == 360


@pytest.mark.parametrize("name", ["pipe", "/dev/zero"])
def test_an_input_that_never_ends_is_refused(planted, name):
    os.mkfifo(planted / "pipe")
    edit(planted, "A_YY1.narrowPeak", name)
    with pytest.raises(api.InputError, match="not a regular file"):
        api.build(planted, QUICK)
    assert [finding.source for finding in api.check(planted) if finding.error] == [name]


def test_a_pipe_in_the_store_is_never_opened(planted):
    result = api.Study(planted).run(Sites("A")).path
    result.unlink()
    os.mkfifo(result)
    assert api.Study(planted).stored(Sites("A")) is None
    os.mkfifo(planted / "study.loopscope/subsets.json")
    with pytest.raises(api.InputError, match="not a regular file"):
        api.Study(planted)
