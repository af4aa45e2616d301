import numpy as np
import pandas as pd

from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.loop_genes import GENE_COLUMNS, gene_loops, genes_text, loop_genes, with_genes

ASSEMBLY = Assembly("toy", {"chr1": 200_000, "chr2": 200_000})


def _genes(chroms, starts, strands):
    starts = np.asarray(starts)
    names = [f"G{number}" for number in range(len(starts))]
    return pd.DataFrame({"chrom": chroms, "start": starts, "end": starts + 1001, "strand": strands, "name": names})


def test_genes_equal_a_search_one_by_one():
    rng = np.random.default_rng(0)
    genes = _genes(rng.choice(["chr1", "chr2"], 80), 1000 * rng.integers(0, 198, 80), rng.choice(["+", "-"], 80))
    left = 1000 * rng.integers(0, 150, 200)
    loops = pd.DataFrame({"chrom": rng.choice(["chr1", "chr2"], 200), "left": left})
    loops = loops.assign(right=left + 1000 * rng.integers(1, 50, 200)).set_axis(rng.permutation(200))
    starts = sorted((g.start if g.strand == "+" else g.end - 1, g.Index, g.chrom) for g in genes.itertuples())

    named, expected = loop_genes(loops, genes, ASSEMBLY), set()
    for row, loop in enumerate(loops.itertuples()):
        places = {"left": [], "right": [], "inside": []}
        for start, gene, chrom in starts:
            at = [side for side in ("left", "right") if abs(start - getattr(loop, side)) <= 5000]
            if not at and loop.left < start < loop.right:
                at = ["inside"]
            for place in at if chrom == loop.chrom else []:
                places[place].append(f"G{gene}")
                expected.add((gene, row, place))
        assert named.loc[loop.Index].tolist() == [", ".join(names) for names in places.values()]
    assert len(expected) > 500
    assert sorted(gene_loops(loops, genes, ASSEMBLY).itertuples(index=False, name=None)) == sorted(expected)


def test_one_column_names_only_the_places_that_have_genes():
    genes = _genes("chr1", [10_000, 30_000, 40_000], "+")
    loops = pd.DataFrame({"chrom": ["chr1", "chr2"], "left": 10_000, "right": 90_000})
    assert genes_text(loop_genes(loops, genes, ASSEMBLY)).tolist() == ["left: G0; inside: G1, G2", ""]


def test_no_loops_and_no_genes():
    genes, loops = _genes("chr1", [10_000], "+"), pd.DataFrame({"chrom": ["chr1"], "left": 10_000, "right": 90_000})
    assert list(with_genes(loops[:0], genes, ASSEMBLY)) == [*loops, *GENE_COLUMNS]
    assert genes_text(loop_genes(loops[:0], genes, ASSEMBLY)).empty
    assert loop_genes(loops, genes[:0], ASSEMBLY).iloc[0].tolist() == ["", "", ""]
    assert with_genes(loops, None, ASSEMBLY) is loops
