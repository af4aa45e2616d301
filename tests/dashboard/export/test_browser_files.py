"""A study's loops, sites and IGV session."""

from xml.etree import ElementTree

import pandas as pd
import pytest

from loopscope.core import api
from loopscope.core.pairs.loops import Loops
from loopscope.core.pairs.sites import Sites
from loopscope.dashboard.export.browser_files import browser_files


def written(study, folder):
    folder.mkdir()
    for name, content in browser_files(study, {cell: cell for cell in study.cells}, folder).items():
        (folder / name).write_bytes(content)
    return ElementTree.parse(folder / "igv-session.xml").getroot()


def test_the_files_hold_the_studys_loops_and_sites(simulated, tmp_path):
    folder = tmp_path / "loops"
    session = written(simulated, folder)
    sizes, anchors = folder / session.get("genome"), ["start1", "end1", "start2", "end2"]
    observed = api.read_loops(folder / "SimA-observed-loops.bedpe", sizes)
    assert observed[anchors].to_numpy().tolist() == simulated.stored(Loops("SimA")).loops[anchors].to_numpy().tolist()

    calls = api.predict(simulated, "SimA").query("called").sort_values(["left", "right"])
    predicted = api.read_loops(folder / "SimA-predicted-loops.bedpe", sizes).sort_values(["start1", "start2"])
    assert predicted[["start1", "start2"]].to_numpy().tolist() == calls[["left", "right"]].to_numpy().tolist()
    assert predicted["strength"].tolist() == pytest.approx(calls["score"].tolist(), rel=1e-6)

    sites = pd.read_csv(folder / "SimA-sites.bed", sep="\t", comment="#", header=None)
    assert sites[1].tolist() == simulated.stored(Sites("SimA")).sites["position"].tolist()

    paths = {resource.get("name"): folder / resource.get("path") for resource in session.find("Resources")}
    assert all(path.is_file() for path in paths.values())
    wanted = ["observed loops", "predicted loops", "sites", *simulated.tracks("SimA")]
    assert {f"SimA {name} (SIMULATED DATA)" for name in wanted} <= set(paths)


def test_what_is_not_built_is_left_out(planted, tmp_path):
    session = written(api.Study(planted), tmp_path / "out")
    assert {resource.get("name") for resource in session.find("Resources")} == {
        f"A {track} (SIMULATED DATA)" for track in ("RAD21", "REST", "YY1")
    }
