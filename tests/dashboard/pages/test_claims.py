"""No page says more, or other, than its numbers do."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from planted import edit, write_planted

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.importance import Importance
from loopscope.core.analyses.expression.fits import ExpressionFit
from loopscope.core.analyses.transfer.fits import HomeFit, Transfer
from loopscope.core.features.subsets import ALL, ARCHITECTURAL, custom_subset, save_subset
from loopscope.dashboard.blocks import Chart, Choice, Controls, More, Table, Text
from loopscope.dashboard.pages import expression, find_block, page_at
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of


def blocks(folder, path, **parameters):
    session = Session(folder, read_only=True)
    sections = page_at(path, session).sections
    return [block for section in sections for block in blocks_of(section, View(session, parameters))]


def said(shown, kind):
    return list(dict.fromkeys(block.text for block in shown if isinstance(block, Text) and block.kind == kind))


def panels(shown):
    return {block.name: block for block in shown if isinstance(block, Chart | Table)}


def forget(folder, *tasks):
    for task in tasks:
        api.Study(folder).results.path(task).unlink()


@pytest.mark.parametrize(
    ("path", "parameters", "words"),
    [
        ("/models", {"subset": "gone"}, "the subset “gone”. It shows “All tracks” instead."),
        ("/transfer", {"cell": "HeLa"}, "the cell line “HeLa”. It shows “SimA” instead."),
        ("/importance", {"algorithm": "svm"}, "the algorithm “SVM”. It shows “XGBoost” instead."),
        ("/expression", {"model": "cnn"}, "the model “cnn”. It shows “two-step” instead."),
        ("/compare", {"subsets": "all,gone,tf"}, "the subset “gone”. It goes on without."),
    ],
)
def test_a_choice_that_is_not_there_is_not_replaced_silently(simulated, path, parameters, words):
    assert said(blocks(simulated.path, path, **parameters), "warning") == [f"This page cannot show {words}"]


def test_a_number_out_of_range_is_not_replaced_silently():
    view = View(None, {"threshold": "7", "precision": "0.3"})
    assert (view.number("threshold", 0.5, 0, 1), view.number("precision", 0.5, 0, 1)) == (0.5, 0.3)
    assert ["threshold “7”" in warning.text for warning in view.refused] == [True]


def test_an_unbuilt_reference_is_not_swapped(simulated_copy):
    forget(simulated_copy, Fit("SimA", ARCHITECTURAL))
    shown = blocks(simulated_copy, "/compare")
    assert said(shown, "warning") == ["The reference, “CTCF + RAD21”, is not built yet, so nothing is compared."]
    assert not said(shown, "lead") and "differences" not in panels(shown)
    assert set(panels(shown)["subsets"].shown["Difference"]) == {"–"}


def test_a_transfer_never_shows_only_the_cell_lines_own_scores(simulated_copy):
    there, back = Transfer(("SimB",), Fit("SimA")), Transfer(("SimA",), Fit("SimB"))
    genes = ExpressionFit("SimA", trained_on="SimB")
    assert "transfer" in panels(blocks(simulated_copy, "/expression"))
    forget(simulated_copy, there, HomeFit(back), genes)
    assert "transfer" not in panels(blocks(simulated_copy, "/transfer"))
    assert "transfer" not in panels(blocks(simulated_copy, "/expression"))
    chart = panels(blocks(simulated_copy, "/transfer", cell="SimB"))["transfer"]
    assert chart.title == "XGBoost trained on SimA and tested in SimB, shared tracks"
    assert chart.figure["layout"]["showlegend"]
    assert [trace["name"] for trace in chart.figure["data"]] == ["Trained on SimA"]


def test_best_is_said_only_among_several(simulated_copy):
    assert "does best of the 6 algorithms on" in said(blocks(simulated_copy, "/models"), "lead")[0]
    forget(simulated_copy, *(Fit("SimA", algorithm=name) for name in ("dt", "rf", "svm", "mlp")))
    assert "does best of the 2 algorithms run so far" in said(blocks(simulated_copy, "/models"), "lead")[0]
    forget(simulated_copy, Fit("SimA", algorithm="ann"))
    shown = blocks(simulated_copy, "/models")
    assert "XGBoost is the only algorithm run so far" in said(shown, "lead")[0]
    assert not panels(shown)["metrics-1"].best


def test_the_network_with_dropout_stands_beside_the_papers_result(tmp_path):
    folder = write_planted(tmp_path, K562={})
    edit(folder, "simulated = true", "")
    assert panels(blocks(folder, "/paper"))["dropout"].shown.iloc[0].tolist() == ["not built", "not built", "0.79"]
    result = api.Study(folder).run(Fit("K562", algorithm="dropout", protocol="paper"))
    row = panels(blocks(folder, "/paper"))["dropout"].data.iloc[0]
    assert row["Accuracy with dropout, this study"] == result.summary["accuracy"]
    assert panels(blocks(folder, "/models", protocol="paper"))["metrics-1"].data["Algorithm"][0] == "ANN with dropout"


def test_importance_says_what_a_subset_holds(planted):
    study, subset = api.Study(planted), custom_subset("mine", ["REST"], [(450, 550)])
    save_subset(study, subset)
    study.run(Importance("A", subset, "dt"))
    shown = blocks(planted, "/importance", subset="mine", algorithm="dt")
    words = f"{said(shown, 'lead')} {panels(shown)['importance'].caption}"
    assert words.count("1 track in bins 450-549 only") == 2
    assert "1,500" not in words and "all tracks" not in words.lower() and "of an anchor" not in words


def test_the_two_random_splits_have_two_labels(simulated):
    splits = panels(blocks(simulated.path, "/trust"))["splits"]
    assert splits.data["Split"].tolist() == ["Held-out chromosomes", "Random split, nothing else changed"]
    assert panels(blocks(simulated.path, "/paper"))["all-1"].title == "The paper's protocol: SimA, All tracks"


@pytest.mark.parametrize(
    "path", ["/models", "/compare", "/importance", "/transfer", "/assays", "/trust", "/expression"]
)
def test_every_title_names_a_cell_line(simulated, path):
    titles = [block.title for block in panels(blocks(simulated.path, path)).values()]
    assert titles and [title for title in titles if "SimA" not in title and "SimB" not in title] == []


def test_titles_name_the_settings_that_are_off_their_defaults(planted):
    api.Study(planted).run(Fit("A", ALL, "dt", "paper", "rewired", "targetfinder"))
    settings = {"protocol": "paper", "negatives": "rewired", "layout": "targetfinder", "algorithm": "dt"}
    shown = panels(blocks(planted, "/models", **settings))
    assert set(shown) == {"metrics-1", "roc", "precision-recall", "confusion", "by-length", "subsets-1"}
    for block in shown.values():
        assert block.title.endswith("paper's random split, against re-paired true anchors, TargetFinder's averages")
    assert "Decision tree, A, All tracks" in shown["confusion"].title


def test_a_gene_opens_in_its_own_cell_line(simulated_copy):
    api.Study(simulated_copy).run(ExpressionFit("SimB"))
    genes = find_block("/expression", "genes", View(Session(simulated_copy, read_only=True), {"cell": "SimB"}))
    assert dict(parse_qsl(urlsplit(genes.link(genes.data.iloc[0])).query))["cell"] == "SimB"


def test_the_scatter_has_the_largest_errors(simulated, monkeypatch):
    monkeypatch.setattr(expression, "_DRAWN", 30)
    monkeypatch.setattr(expression, "_WORST_DRAWN", 20)
    shown = panels(blocks(simulated.path, "/expression"))
    genes = simulated.stored(ExpressionFit("SimA")).genes
    errors = genes["predicted"] - genes["measured"]
    drawn = shown["predicted"].figure["data"][0]["text"]
    assert len(drawn) == 30 and set(genes["name"][errors.abs().nlargest(20).index]) <= set(drawn)
    assert shown["genes"].data["Error"].tolist() == errors.tolist()


def test_expert_settings_are_folded_and_a_choice_of_one_is_left_out(tmp_path):
    def parameters(items):
        return [item.parameter for item in items if isinstance(item, Choice)]

    folder = write_planted(tmp_path / "one")
    first = next(block for block in blocks(folder, "/models") if isinstance(block, Controls))
    assert parameters(first.items) == ["subset"]
    assert isinstance(first.items[-1], More)
    assert parameters(first.items[-1].items) == ["protocol", "negatives", "layout"]
