import contextlib
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import FILES
from sample_files import BED12, CLEAN, EXPRESSION, FIMO, GENES, GTF, NARROW, VCF, read_loop_file

from loopscope.core import api
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.expression import read_expression
from loopscope.core.io.genes import read_genes
from loopscope.core.io.motifs import read_motifs
from loopscope.core.io.peaks import read_peaks, read_regions
from loopscope.core.io.variants import read_variants


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("700000", "700.000").encode(), "line 3.*ambiguous"),
        (CLEAN.replace("1205000", "1.21E+06").encode(), "line 1.*rounded"),
        (CLEAN.replace("1205000", "x").replace("1505000", "y").encode(), "line 1"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "truncated"),
    ],
)
def test_doubtful_files_are_refused(content, cause, tmp_path):
    (tmp_path / "loops.txt").write_bytes(content)
    with pytest.raises(api.InputError, match=cause):
        read_loop_file(tmp_path / "loops.txt")


READERS = [
    *(
        (read_peaks, NARROW),
        (read_regions, NARROW),
        (read_genes, GTF),
        (read_genes, BED12),
        (read_motifs, FIMO),
        (read_variants, VCF),
    ),
    (lambda path, _: read_expression(path, GENES, {"K": "K562"}), EXPRESSION),
    (lambda path, _: read_assembly(path), "chr1\t1000\nchr2\t900\n"),
    *(
        (lambda path, _: api.read_loops(path, "hg19"), each.read_text())
        for each in sorted((FILES / "loops").iterdir())
        if each.suffix != ".gz"
    ),
]
PIECES = st.sampled_from(
    ["", "\t", "\n", ",", ";", '"', " ", "#", "-1", "1e400", "9" * 25, "NA", "inf", ".", "\0", "é", "chr1", ":"]
)


@pytest.mark.parametrize(("reader", "text"), READERS, ids=range(len(READERS)))
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), PIECES), min_size=1, max_size=4))
def test_damaged_text_is_read_or_refused_but_never_crashes(tmp_path_factory, hg19, reader, text, damage):
    for place, length, piece in damage:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + length :]
    (path := tmp_path_factory.getbasetemp() / "damaged.txt").write_text(text)
    with contextlib.suppress(api.InputError):
        assert reader(path, hg19) is not None
