from sample_files import VCF, saved

from loopscope.core.io.variants import read_variants


def test_vcf_counts_from_one(tmp_path, hg19):
    assert read_variants(saved(tmp_path, VCF), hg19)[0][["start", "end"]].to_numpy().tolist() == [
        [99, 100],
        [200, 202],
        [300, 900],
    ]
