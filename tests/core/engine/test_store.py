"""The store under faults, and when it is moved."""

import errno
import os
import shutil
import zipfile

import pandas as pd
import pytest
from building import QUICK, numbers

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.features.subsets import saved_subsets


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
