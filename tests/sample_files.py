"""Small input files that the tests of several readers share."""

import pandas as pd
from planted import FILES

from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.loops import read_called_loops
from loopscope.core.study.schema import LoopFile

EXPECTED = pd.read_csv(FILES / "expected.bedpe", sep="\t", header=None)[[0, 1, 2, 4, 5]].to_numpy().tolist()
COUNTS = [12, 7, 31, 4, 9]
CLEAN = (FILES / "expected.bedpe").read_text()


def read_loop_file(path, assembly="hg19"):
    return read_called_loops(path, read_assembly(assembly), LoopFile(file=str(path)))


NARROW = "chr1\t1000\t1400\t.\t0\t.\t7.5\t-1\t-1\t50\n1\t2000\t2400\t.\t0\t.\t3\t-1\t-1\t-1\n"
GTF = "".join(
    f'chr1\tsrc\t{kind}\t{start}\t{end}\t.\t-\t.\tgene_id "ENSG01.4"; gene_name "ABC"; gene_type "lncRNA";\n'
    for kind, start, end in (
        ("gene", 101, 900),
        ("exon", 101, 200),
        ("exon", 151, 300),
        ("CDS", 160, 190),
        ("exon", 801, 900),
    )
)
BED12 = "chr1\t100\t900\tABC\t0\t-\t100\t900\t0\t2\t200,100,\t0,700,\n"
FIMO = (
    "motif_id\tmotif_alt_id\tsequence_name\tstart\tstop\tstrand\tscore\tp-value\n"
    "M\tCTCF\tchr1\t101\t119\t+\t20.5\t1e-8\nM\tCTCF\tchr2:1000-2000\t11\t29\t-\t12\t1e-6\n# "
    "done\n"
)
VCF = (
    "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    "1\t100\trs1\tA\tG\t.\t.\t.\n1\t200\t.\tACG\tA\t.\t.\t.\n1\t300\tsv\tN\t<DEL>\t.\t.\tEND=900\n"
)
EXPRESSION = "gene\tK562\tkind\nENSG01.9\t4.5\tHCP\nxyz\t0\tLCP\nnobody\t1\tLCP\n"
GENES = pd.DataFrame(
    {"start": 0, "end": [10, 50, 9], "id": ["ENSG01", "ENSG01", "ENSG02"], "name": ["a", "b", "XYZ"], "type": ""}
)


def saved(folder, text):
    path = folder / "file.txt"
    path.write_text(text)
    return path
