"""The shipped model on a human genome, and on ten."""

from generated import peak_file, sizes_file
from harness import WORK, Rows, loopscope, real_study


def predict() -> Rows:
    folder = real_study()
    files = [folder / f"peaks/GM12878/{name}.narrowPeak.gz" for name in ("RAD21", "CTCF")]
    files.append(folder / "annotation/CTCF_motifs_LoopAnchor.hg19.tsv")
    for copies in (1, 10):
        rad21, ctcf, motifs = files if copies == 1 else (peak_file(file, copies) for file in files)
        usage = loopscope(
            "predict", "--assembly", "hg19" if copies == 1 else sizes_file(copies), "--track", f"RAD21={rad21}",
            "--track", f"CTCF={ctcf}", "--motifs", motifs, "-o", WORK / "predicted.bedpe",
        )  # fmt: skip
        yield f"the shipped model on {0.63 * copies:.2g} million candidates", str(usage)
