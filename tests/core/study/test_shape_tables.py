import shutil

import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.user_cache import cache_path
from loopscope.core.study import downloads
from loopscope.core.study import shape_tables as module
from loopscope.core.study.schema import StudyFile
from loopscope.core.study.shape_tables import (
    CHECKSUMS,
    FOLDER_VARIABLE,
    cache_shape_tables,
    shape_checksums,
    shape_tables,
    uses_shapes,
)


@pytest.fixture
def server(ucsc, shape_folder, monkeypatch):
    """The made-up tables on a local server, in the place of the real ones."""
    ucsc.files = {f"/{path.name}": path.read_bytes() for path in shape_folder.iterdir()}
    monkeypatch.setattr(module, "SOURCE", ucsc.address)
    monkeypatch.setattr(module, "CHECKSUMS", shape_checksums())
    monkeypatch.setattr(downloads, "_PAUSE", 0)
    monkeypatch.delenv(FOLDER_VARIABLE)
    return ucsc


def test_tables_are_downloaded_once_and_only_when_read(server):
    assert shape_checksums() == module.CHECKSUMS
    assert not server.requests
    for _ in range(2):
        assert [table.values.shape[1] for table in shape_tables().values()] == [2, 1, 1, 2]
    assert len(server.requests) == 4


def test_a_changed_table_is_not_kept_and_the_message_offers_a_way_out(server):
    server.files["/all_fivemers.MGW"] += b"\n"
    with pytest.raises(InputError, match=f"does not have the checksum.*{FOLDER_VARIABLE}"):
        shape_tables()
    assert not (cache_path() / "shape" / "all_fivemers.MGW").exists()


def test_copies_under_a_folder_save_the_download(server, shape_folder, tmp_path):
    shutil.copytree(shape_folder, tmp_path / "deep" / "inside")
    (tmp_path / "deep" / "inside" / "all_fivemers.Roll").write_text("something else")
    cache_shape_tables(tmp_path)
    shape_tables()
    assert server.requests == [("/all_fivemers.Roll", 0)]


def test_a_named_folder_without_the_tables_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"has no file all_fivemers\.HelT"):
        shape_tables()
    assert not server.requests


def test_a_simulated_study_needs_no_download(monkeypatch):
    assert uses_shapes(StudyFile.model_construct(simulated=True))
    monkeypatch.delenv(FOLDER_VARIABLE)
    assert not uses_shapes(StudyFile.model_construct(simulated=True))
    assert uses_shapes(StudyFile.model_construct(simulated=False))


def test_only_a_true_copy_gives_the_keys_of_the_download(real, monkeypatch):
    assert shape_checksums() != CHECKSUMS
    monkeypatch.setenv(FOLDER_VARIABLE, str(real / "shape"))
    assert shape_checksums() == CHECKSUMS
