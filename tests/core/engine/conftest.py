import shutil

import pytest
from every_kind import RELEASED


@pytest.fixture
def released(tmp_path):
    """A copy of the study that release 0.1.0 stored."""
    return shutil.copytree(RELEASED, tmp_path / "released")
