import numpy as np
import pandas as pd
import pytest
from planted import SIZES, edit

from loopscope.core import api
from loopscope.core.features.motifs import SiteMotifs
from loopscope.core.genome.dna import decode
from loopscope.core.genome.locus import Locus
from loopscope.core.study.examples.simulated_genome import write_genome
from loopscope.core.study.inputs.genome import GENOME, genome_of
from loopscope.dashboard.pages.lanes import annotated_figure
from loopscope.dashboard.pages.sequence_lanes import draw_bases
from loopscope.dashboard.plotting.canvas import numbers
from loopscope.dashboard.plotting.svg import to_svg
from loopscope.dashboard.view import View


@pytest.fixture
def view(planted, opened):
    """Only chr1 has sequence, and only chr2 a listed motif."""
    peaks = pd.read_csv(planted / "A_RAD21.narrowPeak", sep="\t", header=None)
    motifs = pd.DataFrame({"chrom": peaks[0], "start": peaks[1] + 141, "strand": ["+", "-"] * 180, "score": peaks[6]})
    write_genome(planted / "toy.2bit", {"chr1": SIZES["chr1"]}, motifs, np.random.default_rng(0))
    (planted / "listed.bed").write_text("chr2\t100\t119\tCTCF\t900\t-\n")
    edit(planted, "simulated = true", 'simulated = true\ngenome = "toy.2bit"\nmotifs = "listed.bed"')
    study = api.Study(planted)
    study.run(GENOME.task(study.spec))
    study.run(SiteMotifs("A"))
    return View(opened(planted)[0], {})


def drawn(view, locus, width=900):
    figure = annotated_figure(view, locus)
    problems = draw_bases(view, figure)
    laid_out = figure.for_width(width)
    return laid_out["data"], to_svg(laid_out | {"layout": laid_out["layout"] | {"width": width}}), problems


def test_each_motif_points_its_way_and_a_stronger_one_is_larger(view):
    traces, svg, _ = drawn(view, Locus("chr1", 0, SIZES["chr1"]))
    shown = sorted(
        (x, trace["marker"]["symbol"], trace["marker"]["size"], hover)
        for trace in traces
        for x, hover in zip(numbers(trace["x"]), trace["hovertext"], strict=True)
    )
    motifs = view.need(SiteMotifs("A")).rows.query("chrom == 'chr1'")
    assert len(motifs) == 60
    for motif, (x, symbol, size, hover) in zip(motifs.itertuples(), shown, strict=True):
        way = "right" if motif.strand == "+" else "left"
        assert (x, symbol, size) == (motif.start + 10, f"triangle-{way}", 10 if motif.score >= 15 else 7)
        assert f"pointing {way}, {motif.score:.1f} bits" in hover
    assert "over 15 bits" in svg
    assert "Bases" not in svg
    assert "motif file" not in svg


def test_bases_are_letters_at_their_positions_or_bars_where_letters_have_no_room(view):
    locus = Locus("chr1", 5000, 5100)
    traces, _, _ = drawn(view, locus)
    letters = {round(x): trace["name"] for trace in traces for x in numbers(trace["x"]) if np.isfinite(x)}
    expected = decode(genome_of(view.study).fetch("chr1", 5000, 5100))
    assert letters == dict(enumerate(expected, 5001))
    bars, svg, _ = drawn(view, locus, width=340)
    assert [len(numbers(bar["x"])) // 3 for bar in bars] == [expected.count(base) for base in "ACGT"]
    assert all(f">{base}<" in svg for base in "ACGT")


def test_a_stretch_without_sequence_says_so_and_shows_the_files_motif(view):
    traces, svg, _ = drawn(view, Locus("chr2", 50, 150))
    assert "The genome has no sequence here" in svg
    assert "From the motif file" in svg
    assert ["motif file" in hover for trace in traces for hover in trace.get("hovertext", [])] == [True]


def test_motifs_outlive_the_genomes_file(view):
    motif = view.need(SiteMotifs("A")).rows.iloc[0]
    (view.study.folder / "toy.2bit").unlink()
    _, svg, problems = drawn(view, Locus("chr1", motif.start - 50, motif.end + 50))
    assert "over 15 bits" in svg
    assert "The input file toy.2bit is not at" in problems[0]
