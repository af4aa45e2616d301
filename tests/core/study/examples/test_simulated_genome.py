import numpy as np
import pandas as pd

from loopscope.core.features.motifs import ctcf_matrix, site_motifs
from loopscope.core.genome.assembly import Assembly
from loopscope.core.genome.dna import decode
from loopscope.core.io.genomes import open_genome
from loopscope.core.study.examples.simulated_genome import write_genome


def test_the_scan_finds_the_planted_motifs_among_bases_like_a_mammals(tmp_path):
    rng, assembly = np.random.default_rng(0), Assembly("toy", {"chr1": 400_001, "chr2": 300_000})
    sites = pd.DataFrame({"chrom": np.repeat(["chr1", "chr2"], 50), "position": np.tile(np.arange(1, 51) * 5000, 2)})
    planted = sites.assign(start=sites["position"] - 9, strand=rng.choice(["+", "-"], 100), score=rng.random(100))
    write_genome(tmp_path / "toy.2bit", assembly.sizes, planted, rng)
    genome = open_genome(tmp_path / "toy.2bit", assembly)
    found = site_motifs(sites, genome, ctcf_matrix(), None, assembly)
    both = found.merge(planted, on=["chrom", "start", "strand"])
    assert len(both) >= 99  # chance may put a better match nearby
    assert both["score_x"].corr(both["score_y"], "spearman") > 0.999

    text = decode(genome.fetch("chr1", 0, 400_001))
    gc_content = np.isin(genome.fetch("chr1", 0, 400_000), [1, 2]).reshape(-1, 1000).mean(axis=1)
    assert "N" not in text
    assert 0.39 < gc_content.mean() < 0.43
    assert gc_content.std() > 0.04
    assert text.count("CG") < text.count("GC") / 2
