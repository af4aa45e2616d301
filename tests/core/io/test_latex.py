"""Tables as LaTeX."""

import shutil
import subprocess

import pandas as pd
import pypdf
import pytest

from loopscope.core.io.latex import latex

GREEK = "".join(map(chr, range(0x370, 0x400)))
NAMES = ["γH2AX", "ΔCTCF 5 µM", "Müller Šťastný Łódź ą", "细胞 🧬", "*[x] \\input{y} 5% ≥ 5′", GREEK[:72], GREEK[72:]]
DOCUMENT = r"\documentclass[a4paper]{article}\usepackage{booktabs,graphicx}\begin{document}\input{table}\end{document}"


def test_other_letters_become_commands():
    text = latex(pd.DataFrame({"Name": ["γH2AX", "Δ 5 µM", "Müller", "细"]}), "").decode("ascii")
    assert all(part in text for part in (r"$\gamma$H2AX", r"$\Delta$ 5 $\mu$M", r"M\"{u}ller", "U+7EC6"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_wide_long_and_foreign_tables_fit_an_a4_page(tmp_path):
    wide = pd.DataFrame({f"Accuracy of model {number} (published)": [0.5] * 2 for number in range(14)})
    long = pd.DataFrame({"Row": [f"row{number}x" for number in range(100)], "Note": "many words " * 9})
    foreign = pd.DataFrame({"Näme": NAMES})
    (tmp_path / "table.tex").write_bytes(b"".join(latex(table, "ΔCTCF & 5 µM") for table in (wide, long, foreign)))
    (tmp_path / "main.tex").write_text(DOCUMENT)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout and "too large" not in done.stdout
    text = "".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "main.pdf").pages)
    assert "γ" in text and all(f"row{number}x" in text for number in range(100))
