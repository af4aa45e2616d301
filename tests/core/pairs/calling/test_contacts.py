import numpy as np
import pytest
from simulated_pairs import SIZES, simulated_pairs, write_pairs

from loopscope.core.errors import InputError
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io import lines
from loopscope.core.pairs.calling.contacts import DEFAULT_MIN_SPAN, read_contacts

ASSEMBLY = Assembly("simulated", SIZES)


def simulate(**settings):
    return simulated_pairs(np.random.default_rng(0), 4000, **settings)


def as_rows(pairs):
    return [(chrom, *pair) for chrom, ends in pairs.chromosomes.items() for pair in np.column_stack(ends).tolist()]


@pytest.mark.parametrize(("layout", "name"), [("bedpe", "a.gz"), ("pairs", "a.txt"), ("hicpro", "a")])
def test_every_row_is_kept_or_counted_in_any_format(tmp_path, monkeypatch, layout, name):
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 20_000)
    simulated = simulate(duplicates=300, self_ligations=2000, trans=100)
    pairs, report = read_contacts([write_pairs(tmp_path / name, simulated, layout)], ASSEMBLY)
    rows = simulated.pairs
    within = rows[rows["chrom1"] == rows["chrom2"]]
    distinct = within.drop_duplicates(["chrom1", "pos1", "strand1", "pos2", "strand2"])
    usable = distinct[distinct["pos2"] - distinct["pos1"] >= pairs.min_span]
    assert as_rows(pairs) == sorted(usable[["chrom1", "pos1", "pos2"]].itertuples(index=False, name=None))
    assert report.kept == len(usable)
    assert report.dropped == {
        "between chromosomes": len(rows) - len(within),
        "duplicates": len(within) - len(distinct),
        "self-ligations": len(distinct) - len(usable),
    }


@pytest.mark.parametrize(("stretch", "spans"), [(0, (1000, 1000)), (1, (2000, 4000)), (5, (8000, 16_000))])
def test_the_strands_show_how_long_self_ligations_are(tmp_path, stretch, spans):
    """The simulated ones are 200 to 3,200 bp long before they are stretched."""
    simulated = simulate(self_ligations=5000 if stretch else 0)
    rows = simulated.pairs
    rows.loc[rows["kind"] == "self", "pos2"] = rows["pos1"] + stretch * (rows["pos2"] - rows["pos1"])
    simulated.pairs = rows[rows["pos2"] < min(SIZES.values())]
    pairs, report = read_contacts([write_pairs(tmp_path / "a", simulated, "pairs")], ASSEMBLY)
    assert spans[0] <= pairs.min_span <= spans[1]
    assert "balance of the strands" in str(report)


@pytest.mark.parametrize("strand", [".", "+"])
def test_without_true_strands_the_span_is_the_default(tmp_path, strand):
    simulated = simulate()
    simulated.pairs[["strand1", "strand2"]] = strand
    path = write_pairs(tmp_path / "a", simulated, "pairs")
    pairs, report = read_contacts([path], ASSEMBLY)
    assert pairs.min_span == DEFAULT_MIN_SPAN and "the default" in str(report)
    assert read_contacts([path], ASSEMBLY, min_span=3000)[0].min_span == 3000


def test_a_duplicate_has_the_same_strands_in_either_order_and_the_same_file(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("a chr1 101 chr1 50001 + -\nb chr1 50001 chr1 101 - +\nc chr1 101 chr1 50001 - +\n")
    second.write_text("a chr1 101 chr1 50001 + -\nb chr1 11 chr1 70001 + -\n")
    pairs, report = read_contacts([first, second], ASSEMBLY)
    assert as_rows(pairs) == [("chr1", 10, 70_000), *[("chr1", 100, 50_000)] * 3]
    assert (report.kept, report.dropped) == (4, {"duplicates": 1})
    with pytest.raises(InputError, match="given twice"):
        read_contacts([first, first], ASSEMBLY)


@pytest.mark.parametrize(
    ("row", "reason"),
    [("a chr1 1 chr1 90 + -", "1 self-ligations"), ("a 2L 1 2L 90000 + -", "1 on unknown chromosomes")],
)
def test_a_file_without_a_usable_pair_says_why(tmp_path, row, reason):
    (tmp_path / "a").write_text(row)
    with pytest.raises(InputError, match=f"no usable read pair on simulated: dropped {reason}"):
        read_contacts([tmp_path / "a"], ASSEMBLY)
