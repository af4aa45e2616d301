"""Files of a few made-up rows, for tests of what a file is taken for."""

import gzip

PEAKS = "chr1\t1000\t1300\t.\t0\t.\t8.5\t-1\t-1\t150\nchr2\t1000\t1300\t.\t0\t.\t9.5\t-1\t-1\t150\n"
PLAIN = "chr1\t1000\t1300\nchr2\t1000\t1300\n"
LOOPS = "chr1\t1000\t1300\tchr1\t51000\t51300\n"
GTF = 'chr1\tx\tgene\t1001\t9000\t.\t+\t.\tgene_id "A";\n'
CHAIN = "chain 1 chr1 9000 + 0 9000 chr1 9000 + 0 9000 1\n9000\n"


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return folder
