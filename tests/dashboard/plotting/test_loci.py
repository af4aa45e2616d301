import base64
import os
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image
from planted import FILES, SIZES, add_expression, edit
from pypdf import PdfReader
from toy_maps import write_pairs

from loopscope.core import api
from loopscope.core.engine.progress import quiet
from loopscope.core.pairs.candidates import Candidates
from loopscope.dashboard.plotting.loci import write_plots
from loopscope.dashboard.plotting.options import PlotOptions
from loopscope.dashboard.wording import EARLIER, SIMULATED

LOCUS = "chr1:1,000,001-2,000,000"


@pytest.fixture
def with_genes(planted):
    add_expression(planted, A=["H3K4me3"])
    return planted


def plots(study, folder, *loci, form="svg", width=89, **options):
    return write_plots(api.Study(study), loci or [LOCUS], PlotOptions(**options), folder, form, width, quiet)


def words(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).findall(".//{*}text")]


def positions(trace):
    return np.frombuffer(base64.b64decode(trace.x["bdata"]), trace.x["dtype"])


def test_an_unbuilt_study_is_drawn_and_nothing_is_trained(with_genes, tmp_path_factory, caplog):
    folder = tmp_path_factory.mktemp("figures")
    paths = plots(with_genes, folder, "G20", LOCUS, "g20", "chr1 1000000 2000000", form="pdf")
    assert [path.name for path in paths] == ["G20.pdf", "chr1_1000001-2000000.pdf"]
    assert sorted(folder.iterdir()) == sorted(paths)
    (page,) = PdfReader(paths[0]).pages
    assert float(page.mediabox.width) * 25.4 / 72 == pytest.approx(89, abs=0.01)
    text = " ".join(page.extract_text().split())
    for expected in ("G20", "RAD21", "YY1", "Observed", SIMULATED):
        assert expected in text
    assert "Predicted" not in text
    assert caplog.text.count("without predicted loops") == 1
    made = {path.parent.name for path in with_genes.glob("study.loopscope/results/*/*.zip")}
    assert "Candidates" in made
    assert not made & {"Fit", "GenomeModel", "Prediction", "CandidateScores"}


def test_a_study_without_loops_is_drawn(planted):
    edit(planted, 'loops = "A.bedpe"\n', "")
    edit(planted, "simulated = true", "")
    found = words(*plots(planted, planted / "figures"))
    assert {"RAD21", "REST", "YY1", "Sites"} <= set(found)
    assert not any("Observed" in text or SIMULATED in text for text in found)


def test_a_study_of_tracks_alone_is_drawn(planted):
    edit(planted, 'loops = "A.bedpe"\n', "")
    edit(planted, "RAD21 =", "ATAC =")
    found = set(words(*plots(planted, planted / "figures")))
    assert {"ATAC", "REST", "YY1"} <= found
    assert "Sites" not in found


def test_files_have_their_printed_size(planted):
    (svg,), (png,) = (plots(planted, planted / "figures", form=form, width=127) for form in ("svg", "png"))
    assert ElementTree.parse(svg).getroot().get("width") == "127.00mm"
    with Image.open(png) as picture:
        assert picture.width == pytest.approx(3000, abs=1)
        assert picture.info["dpi"] == pytest.approx((600, 600), abs=0.1)
        assert picture.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)


def test_the_notebook_s_figure_has_the_file_s_loops_and_the_options(planted, tmp_path_factory):
    lane = tmp_path_factory.mktemp("elsewhere") / ".hidden, too" / "enhancers.bed"
    lane.parent.mkdir()
    lane.write_text("chr1\t1200000\t1300000\n")
    options = {"tracks": ["yy1", "RAD21"], "colours": {"YY1": "#123456", str(lane): "654321"}, "lanes": lane, "top": 77}
    figure = api.plot(planted, LOCUS, highlights=["chr1:1,500,001-1,600,000"], **options)
    assert isinstance(figure, go.Figure)
    assert [text for text in figure.layout.yaxis.ticktext if text in ("RAD21", "REST", "YY1")] == ["YY1", "RAD21"]
    assert [note.text for note in figure.layout.annotations].count("0–77") == 2
    assert (1_500_000.5, 1_600_000.5) in [(shape.x0, shape.x1) for shape in figure.layout.shapes]
    filled = {trace.fillcolor: positions(trace) for trace in figure.data if trace.fillcolor}
    assert "#123456" in filled
    assert (np.nanmin(filled["#654321"]), np.nanmax(filled["#654321"])) == (1_200_000.5, 1_300_000.5)
    loops = pd.read_csv(planted / "A.bedpe", sep="\t", header=None)
    touching = (loops[0] == "chr1") & (loops[1] + 300 < 2_000_000) & (loops[4] + 300 >= 1_000_000)
    (arcs,) = (trace for trace in figure.data if trace.name == "Observed")
    assert np.isnan(positions(arcs)).sum() == touching.sum() > 0
    taller = api.plot(planted, LOCUS, width=183, heights={"YY1": 100}, **options).layout
    assert taller.width == 925
    assert taller.height - api.plot(planted, LOCUS, width=183, heights={"YY1": 40}, **options).layout.height == 60


def test_every_lane_of_the_page_can_be_drawn(simulated, tmp_path):
    pairs = simulated.stored(Candidates("SimA")).pairs
    chrom, left = pairs.loc[pairs["label"], ["chrom", "left"]].iloc[20]
    options = {"stack": "simb", "scale": "log", "scores": "genome", "threshold": 0.25}
    (path,) = plots(simulated.path, tmp_path, f"{chrom}:{left - 200_000}-{left + 400_000}",
                    edits=[f"delete@{chrom}:{left}-{left + 1}"], **options)  # fmt: skip
    text = " ".join(words(path))
    for expected in ("SimA", "SimB", "0.250", "log scale", "Predicted weaker", "CTCF motifs", SIMULATED):
        assert expected in text
    assert api.plot(simulated, f"{chrom}:{left}", edits=f"flip@{chrom}:{left}-{left + 1},insert@{chrom}:5-6:9000").data
    with pytest.raises(api.InputError, match="hits no site of SimA"):
        plots(simulated.path, tmp_path, f"{chrom}:{left}", edits=[f"delete@{chrom}:{left}-{left + 1}"] * 2)


def test_a_contact_map_is_drawn(planted):
    write_pairs(planted / "A.cool", SIZES, pd.DataFrame({"chrom": ["chr1"], "left": 10, "right": 90_000}), [50_000])
    edit(planted, 'loops = "A.bedpe"', 'loops = "A.bedpe"\ncontacts = "A.cool"')
    (path,) = plots(planted, planted / "figures")
    assert "Contacts" in words(path)
    assert len(ElementTree.parse(path).findall(".//{*}image")) == 1


def test_a_result_of_an_earlier_method_is_marked(tmp_path):
    study = shutil.copytree(FILES / "format-1", tmp_path / "study")
    assert EARLIER in " ".join(words(*plots(study, tmp_path / "figures", "chr1")))


@pytest.mark.parametrize(
    ("loci", "options", "message"),
    [
        (["G20", "NOSUCH"], {}, "'NOSUCH' is neither a gene"),
        (["G20", " "], {}, "A locus is empty"),
        ([], {"cell_line": "B"}, "no cell line 'B'"),
        ([], {"stack": "a"}, "Stack another"),
        ([], {"tracks": ["RAD21", "CTFC"]}, "no track 'CTFC'"),
        ([], {"colours": {"CTFC": "000000"}}, "no track 'CTFC'"),
        ([], {"colours": {"YY1": "reddish"}}, "reddish"),
        ([], {"heights": {"YY1": 2}}, "height"),
        ([], {"highlights": ["chr99:1-2"]}, "chr99"),
        ([], {"lanes": ["absent.bed"]}, "no file absent.bed"),
        ([], {"lanes": [__file__]}, "test_loci.py"),
        ([], {"scale": "linear"}, "Unknown scale"),
        ([], {"scale": "fixed"}, "needs a top"),
        ([], {"top": float("nan")}, "top of the scale"),
        ([], {"threshold": 2}, "between 0 and 1"),
        ([], {"threshold": 0.5}, "no stored scores"),
        ([], {"scores": "best"}, "no scores 'best'"),
        ([], {"edits": ["delete@chr1:5-6"]}, "Edits need"),
        ([], {"edits": ["delete"]}, "not an edit"),
        ([], {"form": "eps"}, "Unknown format"),
        ([], {"width": 8.9}, "The width must"),
    ],
)
def test_a_mistake_is_an_error_before_anything_is_written(with_genes, loci, options, message):
    with pytest.raises(api.InputError, match=message):
        plots(with_genes, with_genes / "figures", *loci, **options)
    assert not (with_genes / "figures").exists()


def test_no_figure_replaces_an_input_or_enters_the_store(with_genes):
    with pytest.raises(api.InputError, match="stored results"):
        plots(with_genes, with_genes / "study.loopscope" / "figures")
    with pytest.raises(api.InputError, match="not a folder"):
        plots(with_genes, FILES.parent / "planted.py")
    os.link(with_genes / "A.bedpe", with_genes / "G21.svg")
    with pytest.raises(api.InputError, match="one of the inputs"):
        plots(with_genes, with_genes, "G20", "G21")
    assert not (with_genes / "G20.svg").exists()


def test_odd_gene_names_stay_in_the_folder_and_apart(with_genes):
    genes = with_genes / "genes.bed"
    genes.write_text(genes.read_text().replace("\tG20\t", "\t../a\t").replace("\tG40\t", "\t..|A\t"))
    folder = with_genes / "figures"
    assert plots(with_genes, folder, "../a", "..|A") == [folder / "_._a.svg", folder / "_._A-2.svg"]
