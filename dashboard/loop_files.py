"""A table of loops as BEDPE or UCSC interact."""

import io

import numpy as np
import pandas as pd

from ..core.io.ascii_names import ascii_names
from ..core.io.loop_writers import write_loops
from ..core.pairs.candidates import as_loops
from ..core.study.study import Study
from .blocks import Table
from .settings import CELL_LINE
from .wording import SIMULATED

LOOP_FORMATS = {"bedpe": "BEDPE", "interact": "UCSC interact"}
GENE_HEADINGS = {"left_genes": "Genes (left)", "right_genes": "Genes (right)", "inside_genes": "Genes inside"}
_ANCHOR_COLUMNS = ("Chromosome", "Left anchor", "Right anchor")
_SCORE_COLUMNS = ("Score", "After", "Change")  # the first that a table has; "After" is that after what-if's edits
_SAMPLE_COLUMNS = ("Only in", CELL_LINE, "Status")


def holds_loops(table: Table) -> bool:
    """Whether each row is a pair of anchors."""
    return all(column in table.data for column in _ANCHOR_COLUMNS)


def comment_line(study: Study, *facts: str) -> bytes:
    """A file's first line, which says what it holds."""
    marks = [SIMULATED] if study.spec.simulated else []
    words = "; ".join(filter(None, [*marks, *facts, f"assembly {study.assembly.name}"]))
    return f"# {' '.join(words.split())}\n".encode()


def row_name(study: Study, sample: str) -> str:
    """For the name column. It never looks like a number, which a reader would take for a count."""
    (name,) = ascii_names([f"{'simulated' if study.spec.simulated else 'loop'} {sample}"])
    return name.replace(" ", "_")


def commented_loops(loops: pd.DataFrame, form: str, name: str | pd.Series, comment: bytes) -> bytes:
    """The file of `write_loops`, beneath a `comment_line`."""
    out = io.BytesIO()
    out.write(comment)
    write_loops(loops, out, form, name)
    return out.getvalue()


def loop_file(table: Table, study: Study, form: str) -> bytes:
    """A table of loops in one of `LOOP_FORMATS`, in its own order."""
    data = table.data.reset_index(drop=True)
    chrom, left, right = (data[column] for column in _ANCHOR_COLUMNS)
    score = next((column for column in _SCORE_COLUMNS if column in data), None)
    loops = as_loops(pd.DataFrame({"chrom": chrom, "left": left - 1, "right": right - 1}), data.get(score, np.nan))
    loops = loops.assign(**{column: data[heading] for column, heading in GENE_HEADINGS.items() if heading in data})
    samples = next((data[column] for column in _SAMPLE_COLUMNS if column in data), None)
    name = row_name(study, table.settings.get(CELL_LINE, ""))
    if samples is not None:
        name = samples.map({sample: row_name(study, sample) for sample in samples.unique()})
    settings = [f"{setting}: {value}" for setting, value in table.settings.items()]
    return commented_loops(
        loops,
        form,
        name,
        comment_line(study, table.title, *settings, f"scores from the column {score}" if score else ""),
    )
