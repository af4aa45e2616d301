import pandas as pd
import pytest
from resaved import STYLES, resaved

from loopscope.core.io.encode_metadata import read_metadata

HEADERS = {
    "format": "File format",
    "output": "Output type",
    "assembly": "File assembly",
    "experiment": "Experiment accession",
    "assay": "Assay",
    "cell": "Biosample term name",
    "edit": "Biosample genetic modifications categories",
    "edited": "Biosample genetic modifications targets",
    "target": "Experiment target",
    "replicates": "Biological replicate(s)",
    "status": "File Status",
}
PEAKS = {
    "format": "bed narrowPeak",
    "output": "IDR thresholded peaks",
    "assembly": "GRCh38",
    "experiment": "ENCSR000AAA",
    "assay": "TF ChIP-seq",
    "cell": "K562",
    "target": "CTCF-human",
    "replicates": "1",
    "status": "released",
}
LOOPS = {"format": "bedpe", "output": "loops", "assay": "ChIA-PET"}
RNA = {"format": "bigWig", "assay": "total RNA-seq", "target": ""}


def read(folder, files):
    rows = pd.DataFrame([PEAKS | file for file in files], columns=list(HEADERS)).rename(columns=HEADERS)
    rows.insert(0, "File accession", [f"ENCFF{number:03}AAA" for number in rows.index])
    rows.to_csv(folder / "metadata.tsv", sep="\t", index=False)
    return read_metadata(folder / "metadata.tsv", None)


@pytest.mark.parametrize("style", [style for style in STYLES if style != "spaces"])  # its cells hold spaces
def test_the_sample_listing(tmp_path, style):
    rows, assembly, report = read_metadata(resaved(tmp_path, "metadata.tsv", style), None)
    assert assembly == "hg38"
    assert rows[["accession", "role", "track"]].to_numpy().tolist() == [
        ["ENCFF000AAD", "loops", ""],
        ["ENCFF000AAB", "track", "RAD21"],
    ]
    assert report.dropped == {
        "controls": 1,
        "of knock-downs or knock-outs": 1,
        "loop lists of a less suitable target": 1,
        "unthresholded peak lists": 1,
    }


@pytest.mark.parametrize(
    ("files", "taken"),
    [
        ([{"output": "conservative IDR thresholded peaks"}, {"output": "optimal IDR thresholded peaks"}], [1]),
        ([{"output": "peaks"}, {"output": "replicated peaks", "status": "archived"}], [1]),
        ([{"output": "peaks"}, {"output": "hotspots"}], [1]),
        ([{"output": "IDR ranked peaks"}, {"format": "bigWig", "output": "fold change over control"}], [1]),
        ([{}, {"replicates": "2"}], [0, 1]),
        ([{"assay": "ChIA-PET"}, {"experiment": "ENCSR999AAA"}], [1]),
        ([LOOPS | {"target": "POLR2A-human"}, LOOPS | {"status": "archived"}], [1]),
        ([LOOPS, LOOPS | {"target": "SMC3-human"}], [1]),
        ([{"target": "eGFP-CTCF-human"}, {"edit": "insertion"}, {"output": "peaks"}], [2]),
        ([{"edit": "deletion"}, {"edit": "insertion", "edited": "/targets/RAD21-human/"}], []),
        ([{"target": "Control-human"}, {"target": "rabbit-IgG-control-human"}], []),
        ([RNA | {"assay": "CRISPRi RNA-seq", "output": "signal of unique reads"}], []),
        (
            [
                RNA | {"output": "plus strand signal of unique reads"},
                RNA | {"output": "minus strand signal of unique reads"},
                RNA | {"output": "plus strand signal of all reads"},
            ],
            [0, 1],
        ),
    ],
)
def test_which_files_are_taken(tmp_path, files, taken):
    rows, _, report = read(tmp_path, files)
    assert [int(accession[5:8]) for accession in rows["accession"]] == taken
    assert report.kept + sum(report.dropped.values()) == len(files)


def test_a_tagged_factor_is_a_last_resort_under_its_own_name(tmp_path):
    rows, _, report = read(tmp_path, [{"target": "eGFP-CTCF-human", "edit": "insertion"}])
    assert rows["track"].tolist() == ["CTCF"]
    assert "tagged factor, as there is no other file: CTCF in K562" in str(report)
