import json
import re

import pandas as pd
import pytest
from motif_study import MOTIF, planted_sites, write_motif_study
from planted import edit
from serving import for_export

from loopscope.core import api
from loopscope.core.analyses.prediction.tasks import default_prediction
from loopscope.core.analyses.variants.consequences import Status
from loopscope.core.analyses.variants.stored import stored_rankings
from loopscope.core.features.motifs import ctcf_matrix
from loopscope.core.genome.dna import encode
from loopscope.core.io.variants import Unusable
from loopscope.core.study.inputs.annotations import GENES
from loopscope.dashboard.actions import perform
from loopscope.dashboard.blocks import Chart, Table, Text
from loopscope.dashboard.labelled import WIDTHS, exported_figure, file_stem
from loopscope.dashboard.pages.variants import PAGE
from loopscope.dashboard.pages.variants.words import MEANINGS
from loopscope.dashboard.session import Session
from loopscope.dashboard.view import View, blocks_of

SITES = planted_sites(30)
STRONG = int(SITES[SITES["forward"] & (SITES["motif"] == MOTIF)].nlargest(1, "RAD21")["at"].iloc[0])
VCF = (
    f"chr1\t{STRONG + 5}\tloss\tG\tT\t.\t.\t.\n"
    f"chr1\t{STRONG + 40}\tbeside\tA\tC\t.\t.\t.\n"
    f"chr1\t{STRONG - 100}\tturned\tN\t<INV>\t.\t.\tEND={STRONG + 100}\n"
    "chr1\t2000000\tfar\tA\tC\t.\t.\t.\n"
    "chrUn\t5\tcontig\tA\tC\t.\t.\t.\n"
)


def built(folder, genome):
    study = write_motif_study(folder, SITES, genome)
    study.run(default_prediction(study, "A"))
    study.run(GENES.task(study.spec))
    (folder / "v.vcf").write_text(VCF)
    return study


@pytest.fixture
def study(tmp_path):
    return built(tmp_path, genome=True)


def page(study, **parameters):
    """The page's words, and its figures and tables by name."""
    session = Session(study.path, read_only=True)
    blocks = [block for section in PAGE.sections for block in blocks_of(section, View(session, parameters))]
    words = " ".join(block.text for block in blocks if isinstance(block, Text))
    return words, {block.name: block for block in blocks if isinstance(block, Chart | Table)}


def test_without_a_ranking_it_illustrates_the_worst_base_of_a_motif(study):
    words, panels = page(study)
    assert words.startswith("An illustration") and set(panels) == {"motif", "arcs", "genes", "loops"}
    assert all("illustration" in panel.title for panel in panels.values())
    log_odds, logo = ctcf_matrix().log_odds, panels["motif"].data
    ref, alt = (encode("".join(logo[f"{allele} base"])) for allele in ("Reference", "Variant"))
    worst = min(log_odds[place, base] - log_odds[place, ref[place]] for place in range(19) for base in range(4))
    assert (log_odds[range(19), alt] - log_odds[range(19), ref]).sum() == pytest.approx(worst)
    assert panels["loops"].data["Change"][0] < 0


def test_a_ranking_accounts_for_every_row_and_its_details_agree_with_its_table(study):
    api.rank_variants(study, "A", study.folder / "v.vcf")
    _, panels = page(study)
    statuses = panels["statuses"].data.set_index("Status")["Variants"].to_dict()
    assert statuses == {"modelled": 2, "motif unchanged": 1, "no site near": 1, "unknown chromosome": 1}
    details = {}
    for row in panels["variants"].data.to_dict("records"):
        words, shown = page(study, row=str(row["Rank"]))
        details[row["Variant"]] = set(shown) - {"statuses", "variants", "rankings"}
        if row["Genes"]:
            assert row["Genes"].startswith(", ".join(shown["genes"].data["Gene"][:10]))
            assert 0 < shown["loops"].data["Change"].abs().sum() <= row["Predicted change"]
    arcs = {"arcs", "genes", "loops"}
    assert details == {"loss": {"motif", *arcs}, "turned": arcs, "beside": {"motif"}}
    words, shown = page(study, status="unknown chromosome")
    assert shown["variants"].data["Variant"].tolist() == ["contig"] and "no such chromosome" in words
    typed = page(study, variant=f"1-{STRONG + 5}-G-T")[1]
    loss = panels["variants"].data.set_index("Variant")["Rank"]["loss"]
    pd.testing.assert_frame_equal(typed["loops"].data, page(study, row=str(loss))[1]["loops"].data)
    for junk in ("nan", "%,,@", "chr1:9-3", "99"):
        words, shown = page(study, ranking=junk, status=junk, row=junk, remove=junk)
        assert "is not in the study" in words and "variants" in shown
    assert "Exchange the two alleles" in page(study, variant=f"chr1:{STRONG + 5} T>G")[0]


def test_a_worst_case_is_labelled_in_words_titles_files_and_figures(tmp_path):
    study = built(tmp_path, genome=False)
    assert re.search("illustration.*in the worst case.*With a genome", page(study)[0])
    (tmp_path / "v.vcf").write_text(VCF.splitlines()[0])
    api.rank_variants(study, "A", tmp_path / "v.vcf")
    assert "1 could change loops in A, in the worst case" in page(study)[0]
    session = Session(study.path, read_only=True)
    panels = {block.name: block for block in for_export(session, ["/variants"])}
    assert panels["variants"].data["Status"].tolist() == ["worst case"] and "motif" not in panels
    for name in ("arcs", "genes", "loops"):
        assert "worst-case" in file_stem(panels[name], View(session, {}))
    assert "worst case" in json.dumps(exported_figure(panels["arcs"], study, WIDTHS["two"][1]))


def test_an_outdated_ranking_is_marked_and_shows_no_details_of_another_model(study):
    api.rank_variants(study, "A", study.folder / "v.vcf")
    edit(study.folder, "max_span = 300000", "max_span = 200000")
    words, panels = page(study)
    assert "Renew it" in words and set(panels) == {"statuses", "variants", "rankings"}
    assert "from other files or settings" in panels["variants"].title
    (key,) = stored_rankings(study)
    perform(View(Session(study.path), {}), "remove-ranking", key)
    assert not stored_rankings(study)


def test_every_status_has_its_meaning():
    assert set(MEANINGS) == {*Status, *Unusable}
