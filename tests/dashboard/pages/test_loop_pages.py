"""A loop means the same on every page that shows it, and what-if says what it did."""

import re
import shutil
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from planted import write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.fold_models import FoldModels
from loopscope.core.analyses.prediction.quality import Quality
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.engine.results import Results
from loopscope.core.pairs.candidates import Candidates
from loopscope.dashboard.blocks import Button, Controls, Text
from loopscope.dashboard.pages import find_block, page_at
from loopscope.dashboard.pages.browser import state
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of

SHIFT = 11  # of B's summits from A's
ENDS = ["Chromosome", "Left anchor", "Right anchor"]


def shift_and_thin(path):
    peaks = pd.read_csv(path, sep="\t", header=None)
    peaks[[1, 2]] += SHIFT
    peaks[peaks.index % 5 > 0].to_csv(path, sep="\t", header=False, index=False)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """B has A's loop file, but lacks every fifth of its sites."""
    line = {"seed": 0, "sites_a_chromosome": 45}
    folder = write_planted(tmp_path_factory.mktemp("loops"), A=line, B=line)
    for path in folder.glob("B_*.narrowPeak"):
        shift_and_thin(path)
    api.build(folder, api.Plan(cell_lines=["A"], subsets=["all"]))
    extras = ["differences", "predictions"]
    api.build(folder, api.Plan(subsets=["all"], algorithms=["xgboost"], importance=False, extras=extras))
    study = api.Study(folder)
    study.run(Quality(default_prediction(study, "A", ["B"])))
    return Session(folder, read_only=True)


def query(address):
    return dict(parse_qsl(urlsplit(address).query))


def block(session, path, name, **parameters):
    return find_block(path, name, View(session, parameters))


def page(view, path="/browser"):
    return [block for section in page_at(path, view.session).sections for block in blocks_of(section, view)]


def words(session, path="/browser", **parameters):
    return " ".join(block.text for block in page(View(session, parameters), path) if isinstance(block, Text))


def buttons(session, **parameters):
    rows = [block.items for block in page(View(session, parameters)) if isinstance(block, Controls)]
    return {item.label: query(item.link or "") for items in rows for item in items if isinstance(item, Button)}


def assert_opens_with_its_score(session, address, row):
    view = View(session, query(address))
    scored = state.scored(view, state.cells(view)[0])
    score = scored.scores[state.selected_pair(view, scored.pairs)]
    assert score == row["Score"] and score >= state.threshold(view, scored)
    assert row["Score"] in find_block("/browser", "locus", view).data["Score"].dropna().tolist()
    assert find_block("/browser", "loop-scores", view).data.iloc[0, -1] == row["Score"]


@pytest.mark.parametrize("source", ["A", "B"])
def test_a_row_of_predictions_opens_with_its_score_and_its_chromosomes_calls(session, source):
    table = block(session, "/predictions", "calls", cell="A", source=source, precision="0.1", confidence="low")
    weakest = table.data.iloc[-1]
    address = table.link(weakest)
    assert_opens_with_its_score(session, address, weakest)
    view = View(session, query(address))
    scored = state.scored(view, "A")
    drawn = scored.scores[scored.on(weakest["Chromosome"])] >= state.threshold(view, scored)
    assert drawn.sum() == (table.data["Chromosome"] == weakest["Chromosome"]).sum()


@pytest.mark.parametrize("control", ["A", "B"])
def test_a_predicted_difference_opens_in_the_browser_under_its_model(session, control):
    parameters = {"loops": "predicted", "precision": "0.1", "cell": control}
    table = block(session, "/differences", "differing", **parameters)
    row = table.data.iloc[0]
    blocks = page(View(session, parameters | query(table.link(row))), "/differences")
    (finding,) = (block for block in blocks if isinstance(block, Text) and block.kind == "finding")
    assert f"{row['Score in A']:.2f} in A" in finding.text
    view = View(session, query(finding.link[1]))
    scored = state.scored(view, state.cells(view)[0])
    assert scored.model in table.title and state.selected_pair(view, scored.pairs) is not None


@pytest.mark.parametrize("loops", ["observed", "predicted"])
def test_the_shared_count_does_not_depend_on_the_chosen_line(session, loops):
    leads = [words(session, "/differences", cell=cell, loops=loops, precision="0.1") for cell in "AB"]
    (count,) = {re.search(r"([\d,]+) (that it has too|are kept)", lead)[1] for lead in leads}
    assert count != "0"
    if loops == "observed":
        assert count == f"{session.study.stored(Candidates('A')).pairs['label'].sum():,}"


def test_both_lanes_draw_every_shared_loop(session):
    figure = block(session, "/differences", "locus", locus="chr1").figure
    upper, lower = (trace["x"] for trace in figure["data"] if trace.get("name") == "In both")
    assert len(upper) and str(upper) == str(lower)


@pytest.fixture(scope="module")
def best(session):
    """A's best loop whose left site B has too, as the browser's parameters and that site's position."""
    pairs, others = api.predict(session.study, "A"), session.study.stored(Candidates("B")).pairs
    loop = pairs[(pairs["left"] + SHIFT).isin(others["left"])].nlargest(1, "score").iloc[0]
    return loop["chrom"], int(loop["left"])


def test_what_if_lists_its_edits_and_the_changed_loops(session, best):
    chrom, site = best
    edits = [f"delete@{chrom}:{site}-{site + 1}", f"cut@{chrom}:1000-1019"]
    parameters = {"locus": chrom, "edits": ",".join(edits)}
    removal = buttons(session, **parameters)
    assert removal[f"✕ {chrom}:{site + 1:,} site deleted"] == {"edits": edits[1]}
    assert removal[f"✕ {chrom}:1,001-1,019 (19 bp) deleted"] == {"edits": edits[0]}
    assert "hits no site of A" in words(session, **parameters)
    table = block(session, "/browser", "changes", **parameters)
    lost = table.data[table.data["Left anchor"] == site + 1]
    before = api.predict(session.study, "A").query("chrom == @chrom and left == @site and score >= 0.03")
    assert sorted(lost["Before"]) == pytest.approx(sorted(before["score"]), abs=1e-5) and len(lost)
    assert (lost["After"] == 0).all() and (lost["Change"] == -lost["Before"]).all()
    assert f"{site + 1:,} site deleted" in table.title
    figure = block(session, "/browser", "locus", **parameters)
    assert f"{site + 1:,} site deleted" in figure.title
    assert figure.data["Change"].dropna().tolist() == table.data["Change"].tolist()


def test_what_if_offers_rearrangements_and_any_factor(session, best):
    chrom, site = best
    start, end = site - 3000, site + 3000
    chosen = {"locus": chrom, "site": f"{chrom}:{site + 1}", "region": f"{chrom}:{start + 1}-{end}"}
    offered = buttons(session, **chosen, factor="0,5", bases="1,200")
    edits = {
        "Multiply its binding by 0.5": (f"scale@{chrom}:{site}-{site + 1}:0.5", "binding × 0.5"),
        "Invert it": (f"invert@{chrom}:{start}-{end}", "(6,000 bp) inverted"),
        "Duplicate it": (f"duplicate@{chrom}:{start}-{end}", "(6,000 bp) duplicated"),
        "Insert 1,200 bp": (f"insert@{chrom}:{end - 1}-{end}:1200", "1,200 bp inserted after"),
    }
    for label, (text, title) in edits.items():
        assert list(map(str, state.edits(View(session, offered[label])))) == [text]
        assert title in block(session, "/browser", "locus", locus=chrom, edits=text).title
    warnings = words(session, **chosen, factor="-1", bases="many")
    assert "Give a factor from 0.001 to 1,000" in warnings and "Give the new bases as a number" in warnings


def test_a_repeated_edit_is_made_again(session, best):
    chrom, site = best
    flip = f"flip@{chrom}:{site}-{site + 1}"
    twice = buttons(session, locus=chrom, site=f"{chrom}:{site + 1}", edits=flip)["Flip its motif"]
    assert list(map(str, state.edits(View(session, twice)))) == [flip, flip]


def test_an_edit_and_a_selected_site_follow_a_change_of_cell_line(session, best):
    chrom, site = best
    parameters = {
        "cell": "B",
        "locus": chrom,
        "site": f"{chrom}:{site + 1}",
        "edits": f"delete@{chrom}:{site}-{site + 1}",
    }
    assert state.selected_site(View(session, parameters)) == (chrom, site + SHIFT)
    assert f"B's own site, {SHIFT} bp from" in words(session, **parameters)
    assert site + SHIFT + 1 in block(session, "/browser", "changes", **parameters).data["Left anchor"].tolist()
    nowhere = words(session, cell="B", site="chr1:100", edits="delete@chr1:99-100")
    assert "B has no site within 2 kb of chr1:100" in nowhere and "It changes nothing" in nowhere


def test_a_selected_loop_follows_a_change_of_cell_line(session):
    pairs = session.study.stored(Candidates("B")).pairs
    chrom, left, right = pairs[["chrom", "left", "right"]].iloc[7]
    for distance, row in ((SHIFT, 7), (2001, None)):
        view = View(session, {"loop": f"{chrom}:{left + 1 - SHIFT}-{right + 1 - distance}"})
        assert state.selected_pair(view, pairs) == row


@pytest.mark.parametrize(("typed", "edit"), [("chr1:5,000", "4999-5000"), ("chr1:1001-1019", "1000-1019")])
def test_a_typed_region_is_deleted_exactly(session, typed, edit):
    assert buttons(session, region=typed)["Delete the region"] == {"edits": f"cut@chr1:{edit}"}


def test_the_loop_table_follows_the_view_and_the_threshold(session):
    pairs = api.predict(session.study, "A").query("label or score >= 0.4")
    in_view = pairs.query("chrom == 'chr2' and right >= 1e6 and left < 3e6")
    for listed, expected in (("", in_view), ("all", pairs)):
        table = block(session, "/browser", "loops", locus="chr2:1M-3M", threshold="0.4", listed=listed).data
        assert len(table) and set(zip(*(table[end] for end in ENDS), strict=True)) == set(
            zip(expected["chrom"], expected["left"] + 1, expected["right"] + 1, strict=True)
        )


def unsampled_loop(study):
    pair = study.stored(Candidates("A")).pairs.drop(study.stored(Fit("A")).scores["candidate"]).iloc[0]
    return {"loop": f"{pair['chrom']}:{pair['left'] + 1}-{pair['right'] + 1}"}


@pytest.mark.parametrize("protocol", ["strict", "paper"])
def test_a_pair_outside_the_sample_has_all_six_scores(session, protocol):
    scores = block(session, "/browser", "loop-scores", protocol=protocol, **unsampled_loop(session.study)).data
    assert scores.shape == (1, 7) and scores.iloc[0].between(0, 1).all()


@pytest.mark.parametrize("lacking", ["FoldModels", "ReadTrackFile", "Fit", "Prediction"])
def test_opening_a_loop_computes_nothing_and_offers_what_is_missing(session, tmp_path, monkeypatch, lacking):
    folder = shutil.copytree(session.study.folder, tmp_path / "study")
    shutil.rmtree(folder / "study.loopscope/results" / lacking)
    shutil.rmtree(folder / "study.loopscope/cache")
    monkeypatch.setattr(Results, "run", lambda self, task: pytest.fail(f"The request ran {task}"))
    view = View(Session(folder), unsampled_loop(session.study))
    page(view)
    assert lacking in {type(task).__name__ for task in view.missing}
    table = find_block("/browser", "loop-scores", view)
    assert "not built yet" in table.shown.iloc[0].tolist()
    assert (FoldModels("A", "svm") in view.missing) == (lacking == "FoldModels")
