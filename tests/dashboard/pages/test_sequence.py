"""The Sequence page where something is lacking, and the network's allele score from the command to the page."""

import shutil

import numpy as np
import pytest
from anchored import SUMMITS, write_anchored
from planted import edit

from loopscope.core import api
from loopscope.core.analyses.sequence.explain import explain_site
from loopscope.core.analyses.sequence.network import BindingNet
from loopscope.core.analyses.variants.ranking import COLUMNS
from loopscope.core.analyses.variants.stored import stored_rankings
from loopscope.core.genome.dna import LETTERS
from loopscope.core.learning import deep
from loopscope.dashboard.blocks import Chart, Controls, Table, Text
from loopscope.dashboard.pages import sequence, variants
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of

SUMMIT = int(SUMMITS[3])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pytest.importorskip("torch")
    study = write_anchored(tmp_path_factory.mktemp("anchored"))
    edit(study.folder, 'loops = "loops.bedpe"\n', "")
    study.current().run(BindingNet("A"))
    return study.folder


@pytest.fixture
def study(built, tmp_path):
    return api.Study(shutil.copytree(built, tmp_path / "study"))


def without_torch(monkeypatch):
    monkeypatch.setattr(deep, "find_spec", lambda name: None)


def shown(study, page=sequence.PAGE, **parameters):
    """The page's words and buttons, its figures and tables by name, and the tasks that it offers to build."""
    view = View(Session(study.folder), parameters)
    blocks = [block for section in page.sections for block in blocks_of(section, view)]
    words = [block.text for block in blocks if isinstance(block, Text)]
    words += [getattr(item, "label", "") for block in blocks if isinstance(block, Controls) for item in block.items]
    return " ".join(words), {block.name: block for block in blocks if isinstance(block, Chart | Table)}, view.missing


def test_without_a_genome_nothing_is_offered_for_building(study):
    edit(study.folder, 'genome = "toy.fa"\n', "")
    words, panels, missing = shown(study)
    assert "has no genome" in words and not panels and not missing


def test_without_torch_stored_scores_show_with_the_install_command(study, monkeypatch):
    without_torch(monkeypatch)
    words, panels, missing = shown(study)
    assert deep.INSTALL_COMMAND in words and "network" in panels and "site" not in panels
    assert {type(task).__name__ for task in missing} == {"MotifBaseline", "BindingFit"}


def test_without_loops_both_anchors_are_explained_by_binding(study):
    words, panels, _ = shown(study, loop=f"chr1:{SUMMIT + 1}-{SUMMITS[9] + 1}")
    assert "needs loop calls" in words
    why = explain_site(study, study.run(BindingNet("A")), "CTCF", "chr1", int(SUMMITS[9]))
    numbers = panels["right-anchor"].data
    assert numbers["Position"].median() == SUMMITS[9] + 1
    assert np.array_equal(numbers.filter(like="Change"), why.mutagenesis)


@pytest.mark.parametrize(
    ("site", "told"), [("chr4:5,000", "lacks some or all"), ("chr1:9999999999", "lacks"), ("MYC", "Write it like")]
)
def test_a_site_that_cannot_be_explained_says_why(study, site, told):
    words, panels, _ = shown(study, site=site)
    assert told in words and "site" not in panels


def test_variants_get_the_networks_score_only_where_it_can_run(study, tmp_path, monkeypatch):
    why = explain_site(study, study.run(BindingNet("A")), "CTCF", "chr2", SUMMIT)
    place, base = np.unravel_index(why.mutagenesis.argmin(), why.mutagenesis.shape)
    snp = f"chr2\t{why.start + place + 1}\tworst\t{LETTERS[why.bases[place]]}\t{LETTERS[base]}\t.\t.\t.\n"
    file = tmp_path / "v.vcf"
    file.write_text(f"{snp}chr4\t100\tfar\tA\tC\t.\t.\t.\n")
    with monkeypatch.context() as patch:
        without_torch(patch)
        plain = api.rank_variants(study, "A", file, all_rows=True)
    assert list(plain) == [*COLUMNS, "data"]
    assert "Add the binding network's allele scores" in shown(study, variants.PAGE)[0]

    table = api.rank_variants(study, "A", file, all_rows=True)
    assert table.drop(columns="network_change").equals(plain)
    assert table["network_change"].tolist() == pytest.approx([why.mutagenesis.min(), np.nan], abs=1e-3, nan_ok=True)
    (ranking,) = stored_rankings(study).values()
    assert (ranking.standing(study), ranking.network_track) == ("current", "CTCF")
    assert shown(study, variants.PAGE)[1]["variants"].data["Network change"][0] == table["network_change"][0]
