import numpy as np
import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.motif_matrix import BASES, CTCF_FILE, ctcf_probabilities, read_matrix
from loopscope.core.study.guessing import guess_role

JASPAR = CTCF_FILE.read_text()
COUNTS = np.array([line[3:-1].split() for line in JASPAR.splitlines()[1:]], dtype=int).T
SHARES = (COUNTS / COUNTS.sum(axis=1, keepdims=True)).round(4)
OTHER = np.eye(4)[[0, 0, 3, 3, 0, 1, 0, 0]]


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def meme(name, shares):
    odds = f"log-odds matrix: alength= 4 w= {len(shares)}\n{lines(shares - 1)}---\n"
    matrix = f"letter-probability matrix: alength= 4 w= {len(shares)} nsites= 913 E= 0\n{lines(shares, '  ')}"
    return f"MOTIF {name}\n\n{odds}{matrix}URL none\n\n"


MEME_HEAD = "MEME version 4\n\nALPHABET= ACGT\n\nBackground letter frequencies\nA 0.25 C 0.25 G 0.25 T 0.25\n\n"
LAYOUTS = {
    "jaspar": JASPAR,
    "windows": "\ufeff" + JASPAR.replace("\n", "\r\n"),
    "pfm": lines(COUNTS.T, " "),
    "columns": "# counts\n" + lines(COUNTS),
    "numbered": "Pos,A,C,G,T\n" + lines(np.c_[np.arange(1, 20), COUNTS], ","),
    "other order": lines([list("TGAC"), *COUNTS[:, [3, 2, 0, 1]]], ";"),
    "titled": "My motif\n" + lines([["T", "Pos", *"GAC", "best"], *([t, 1, g, a, c, "N"] for a, c, g, t in COUNTS)]),
    "row names": lines([BASES, *np.c_[np.arange(1, 20), COUNTS]], " "),
    "from R": lines([['""', *(f'"V{n}"' for n in range(19))], *np.c_[[f'"{b}"' for b in BASES], COUNTS.T]], ","),
    "meme": MEME_HEAD + meme("MA0139.1 CTCF", SHARES),
    "homer": ">TGGCCACCAGGGGGCGCTA\tCTCF(Zf)/CD4+-CTCF-ChIP-Seq/Homer\t8.7\t-6281\t0\n" + lines(SHARES),
    "other strand": lines(COUNTS[::-1, ::-1]),
    "by name": ">MA0001.1 AGL3\n" + lines(OTHER.T) + JASPAR,
    "by likeness": MEME_HEAD + meme("1-AATTACAA", OTHER) + meme("2-TAGCGCCC", SHARES[::-1, ::-1]),
}


def saved(folder, text):
    (folder / "matrix.txt").write_bytes(text.encode())
    return folder / "matrix.txt"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_matrix(tmp_path, layout):
    rows, report = read_matrix(saved(tmp_path, LAYOUTS[layout]))
    np.testing.assert_allclose(rows[BASES], ctcf_probabilities(), atol=0.003)
    assert report.dropped == ({"other matrices": 1} if layout.startswith("by") else {})
    assert ("reverse-complemented" in str(report)) == (layout in ("other strand", "by likeness"))


def test_another_factors_matrix_is_kept_as_it_is_and_never_guessed(tmp_path):
    path = saved(tmp_path, lines(OTHER))
    rows, report = read_matrix(path)
    assert rows[BASES].idxmax(axis=1).sum() == "AATTACAA"
    assert "unlike CTCF's" in str(report)
    assert guess_role(path) != "motif_matrix"


@pytest.mark.parametrize("layout", ["jaspar", "meme", "homer", "pfm"])
def test_a_draft_knows_ctcfs_matrix(tmp_path, layout):
    assert guess_role(saved(tmp_path, LAYOUTS[layout])) == "motif_matrix"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no matrix"),
        ("chr1\t5\t24\n", "line 1: 'chr1' is no number"),
        (JASPAR.replace(" 402", ""), "line 3: it has 19 numbers, and the lines above have 18"),
        (lines(COUNTS[:, :3]), "19 rows of 3 numbers"),
        (lines(np.log2(4 * ctcf_probabilities())), "negative numbers"),
        (lines([*COUNTS, [0, 0, 0, 0]]), "between 0 and 9"),
        (lines(COUNTS[:5]), "has 5 positions"),
        (MEME_HEAD + meme("GATA1", OTHER) + meme("GATA2", OTHER), "2 matrices, and none is CTCF's"),
        (MEME_HEAD + meme("CTCF", SHARES).replace("w= 19 nsites", "w= 21 nsites"), "19 of its 21 positions"),
        (lines(SHARES, ";").replace(".", ","), "line 1: '0,0953' is no number"),
        (lines([["Pos", *BASES], [1, *COUNTS[0]], COUNTS[1]]), "line 3: it has 4 filled cells for 5 columns"),
        ("A C G T\n", "0 rows"),
    ],
)
def test_what_is_no_matrix_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(saved(tmp_path, text))
