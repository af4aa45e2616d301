"""The locus figure at the widths of an export."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from loopscope.core.genome.locus import Locus
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.dashboard.figures.locus import LocusFigure
from loopscope.dashboard.figures.locus_frame import ruler_ticks
from loopscope.dashboard.labelled import MM_PER_INCH, WIDTHS

LOCUS = Locus("chr8", 126_999_999, 129_000_000)


def empty():
    return LocusFigure(LOCUS, read_assembly("hg19"), 2_000_000)


def crowded_genes():
    starts = np.random.default_rng(0).integers(LOCUS.start, LOCUS.end - 100_000, 300)
    genes = pd.DataFrame({"name": [f"LONGER{n}" for n in range(300)], "start": starts, "end": starts + 90_000})
    genes.loc[300] = ["MYC", 128_748_000, 128_753_000]
    return genes.assign(strand="+", exon_starts=[[]] * 301, exon_ends=[[]] * 301)


def test_the_ruler_counts_in_mb_or_kb():
    assert list(ruler_ticks(LOCUS, 340).values()) == ["127.0 Mb", "127.5 Mb", "128.0 Mb", "128.5 Mb", "129.0 Mb"]
    assert ruler_ticks(Locus("chr8", 128_748_000, 128_753_000), 340) == {
        128_750_000: "128,750 kb",
        128_752_000: "128,752 kb",
    }


def test_every_label_of_a_ruler_is_its_position_and_has_room():
    rng = np.random.default_rng(0)
    for _ in range(500):
        start, width = int(10 ** rng.uniform(0, 8.3)), int(10 ** rng.uniform(1.61, 8.3))
        pixels = rng.choice([330, 800])
        ticks = ruler_ticks(Locus("chr1", start, start + width), pixels)
        assert ticks
        for position, text in ticks.items():
            number, unit = text.replace(",", "").split()
            assert round(float(number) * {"bp": 1, "kb": 1e3, "Mb": 1e6}[unit]) == position
            assert start < position <= start + width
        assert all((b - a) / width * pixels > 6.2 * len(ticks[b]) for a, b in pairwise(ticks))


@pytest.mark.parametrize(("millimetres", "pixels"), WIDTHS.values())
def test_an_export_names_the_asked_gene_and_prints_at_6_to_7_points(millimetres, pixels):
    figure = empty()
    figure.genes(crowded_genes(), ["myc"])
    figure.heading("A sample with a very long name from the sequencing core")
    figure.signal("H3K27me3", "#000000", np.array([LOCUS.start, LOCUS.end]), np.array([3.0]), (0, 208), False)
    drawn = figure.for_width(pixels)
    layout, (names,) = drawn["layout"], [trace for trace in drawn["data"] if trace.get("uid") == "genes"]
    assert names["text"][0] == "<b>MYC →</b>"
    assert f"{len(names['text'])} of 301" in layout["yaxis"]["ticktext"][0]
    assert layout["margin"]["l"] < 0.18 * pixels
    assert "0–208" in [words["text"] for words in layout["annotations"]]
    fonts = [names["textfont"], layout["xaxis"]["tickfont"], layout["yaxis"]["tickfont"]]
    for font in fonts + [words["font"] for words in layout["annotations"]]:
        assert 6 <= font["size"] * millimetres / pixels / MM_PER_INCH * 72 <= 7
    assert figure.for_width(pixels) == drawn


def test_a_higher_score_is_a_heavier_arc_with_that_weight_in_the_key():
    figure, scores = empty(), [0.3, 0.49, 0.5, 0.99]
    pairs = pd.DataFrame({"left": 127_100_000, "right": 127_500_000, "score": scores, "link": scores, "hover": ""})
    figure.scored_arcs(pairs, figure.arc_lane("Predicted"), "Predicted", "#000000")
    drawn = figure.for_width(450)
    arcs = [trace for trace in drawn["data"] if trace.get("name")]
    assert [trace["meta"]["links"] for trace in arcs] == [[0.3, 0.49], [0.5], [0.99]]
    weights = [trace["line"]["width"] for trace in arcs]
    assert weights == sorted(set(weights)) == [shape["line"]["width"] for shape in drawn["layout"]["shapes"][-3:]]
    assert [words["text"] for words in drawn["layout"]["annotations"][1:5]] == [
        "Score",
        "0.25–0.5",
        "0.5–0.75",
        "0.75–1",
    ]
