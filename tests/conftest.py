import os
import shutil
from pathlib import Path

import pytest
import tomlkit
from filelock import FileLock
from hypothesis import settings
from made_up_shapes import write_shapes
from planted import write_planted
from ucsc_mirror import mirror

from loopscope.core import api
from loopscope.core.analyses.expression.analysis import expression_fits
from loopscope.core.analyses.sequence.analysis import Choice
from loopscope.core.engine.runner import run_tasks
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.user_cache import CACHE_VARIABLE
from loopscope.core.study.shape_tables import FOLDER_VARIABLE
from loopscope.core.study.ucsc import MIRROR_VARIABLE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

KEPT_TRACKS = ("CTCF", "RAD21", "REST", "YY1", "H3K4me1", "H3K4me3")


def pytest_make_parametrize_id(val, argname):
    """Every process must give a test the same name, and gzip's bytes hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def user_cache(tmp_path_factory):
    """No test, and no process that one starts, uses the real user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("user-cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def shape_folder(tmp_path_factory):
    """Made-up shape tables, so that no test, and no process that one starts, downloads the real ones."""
    folder = write_shapes(tmp_path_factory.mktemp("shapes"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(folder))
        yield folder


@pytest.fixture
def ucsc(tmp_path_factory, monkeypatch):
    """A local server in UCSC's place, and an empty cache."""
    with mirror() as server:
        monkeypatch.setenv(MIRROR_VARIABLE, server.address)
        monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("empty-cache")))
        yield server


@pytest.fixture(scope="session")
def real():
    """The folder of real public files."""
    if not os.environ.get("LOOPSCOPE_DATA"):
        pytest.skip("set LOOPSCOPE_DATA to the folder of real files")
    return Path(os.environ["LOOPSCOPE_DATA"])


@pytest.fixture(scope="session")
def hg19():
    return read_assembly("hg19")


@pytest.fixture
def planted(tmp_path):
    return write_planted(tmp_path / "study")


@pytest.fixture(scope="session")
def encode(real, tmp_path_factory):
    return api.Study(api.example("encode", tmp_path_factory.mktemp("encode"), real))


def _build_simulated(folder):
    path = api.example("simulated", folder)
    document = tomlkit.parse(path.read_text())
    assert [len(line["tracks"]) for line in document["cell_lines"].values()] == [23, 23]
    for line in document["cell_lines"].values():
        line["tracks"] = {name: line["tracks"][name] for name in KEPT_TRACKS}
    (folder / document["cell_lines"]["SimA"].pop("contacts")).unlink()
    document["settings"].update(max_loops=500, max_span=400_000)
    document["algorithms"] = {"rf": {"n_estimators": 20}}
    path.write_text(tomlkit.dumps(document))
    api.build(path, api.Plan(importance=False))
    api.build(path, api.Plan(subsets=["all"]))
    api.build(
        path, api.Plan(subsets=["all"], algorithms=["xgboost"], extras=["predictions", "transfer", "differences"])
    )
    api.build(path, api.Plan((), ["SimA"], ["all"], ["xgboost"], extras=["checks", "selection", "permutation"]))
    study = api.Study(path)
    run_tasks(study, [fit for fit in expression_fits(study, ["SimA"]) if fit.model == "two-step" or not fit.trained_on])
    run_tasks(study, Choice(["SimA"], models=["motif", "glmnet"], features=["2-mers"]).tasks(study))


@pytest.fixture(scope="session")
def simulated(tmp_path_factory, worker_id):
    """The simulated example, cut to six tracks and no contact map, and built far enough for every page.

    One of the processes that run the tests builds it, and each takes a copy.
    """
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    built = shared / "built"
    with FileLock(shared / "built.lock"):
        if not built.exists():
            _build_simulated(own / "simulated-unfinished")
            (own / "simulated-unfinished").rename(built)
    return api.Study(shutil.copytree(built, own / "simulated"))


@pytest.fixture
def simulated_copy(simulated, tmp_path):
    return Path(shutil.copytree(simulated.folder, tmp_path / "copy"))
