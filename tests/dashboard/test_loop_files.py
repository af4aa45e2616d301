"""Tables of loops as files."""

import numpy as np
import pandas as pd
import pytest
from serving import for_export

from loopscope.core import api
from loopscope.dashboard.blocks import Table
from loopscope.dashboard.labelled import formats_of, table_file
from loopscope.dashboard.session import Session

ANCHORS = ["Chromosome", "Left anchor", "Right anchor"]


def read_back(table, study, form, folder):
    path = folder / f"loops.{form}"
    path.write_bytes(table_file(table, study, form))
    loops = api.read_loops(path, study.locate(study.spec.assembly))
    assert (loops["end1"] - loops["start1"] == 1).all() and (loops["end2"] - loops["start2"] == 1).all()
    return {(row.chrom, row.end1, row.end2): row.strength for row in loops.itertuples()}


@pytest.mark.parametrize("form", ["bedpe", "interact"])
def test_every_table_of_loops_reads_back(simulated, tmp_path, form):
    session = Session(simulated.path, read_only=True)
    blocks = for_export(session, ["/browser", "/differences", "/predictions"], listed="all")
    tables = [block for block in blocks if form in formats_of(block)]
    assert {"loops", "differing", "calls"} <= {table.name for table in tables}
    for table in tables:
        found = read_back(table, simulated, form, tmp_path)
        anchors = list(table.data[ANCHORS].itertuples(index=False, name=None))
        assert set(found) == set(anchors)
        if "Score" in table.data:
            assert [found[loop] for loop in anchors] == pytest.approx(table.data["Score"].tolist(), rel=1e-6)
        assert (tmp_path / f"loops.{form}").read_text().startswith("# SIMULATED DATA; ")


@pytest.mark.parametrize("scores", [[0.25], [0.0, 1.0], [0.5, np.nan], [np.nan] * 9 + [0.5]])
@pytest.mark.parametrize("sample", ["293", 'ΔCTCF "x"\t1'])
@pytest.mark.parametrize("form", ["bedpe", "interact"])
def test_odd_samples_and_missing_scores_read_back(simulated, tmp_path, scores, sample, form):
    chrom = next(iter(simulated.assembly.sizes))
    lefts = 1 + 1000 * np.arange(len(scores))
    data = pd.DataFrame(dict(zip(ANCHORS, (chrom, lefts, lefts + 50_000), strict=True)) | {"Score": scores})
    table = Table("loops", f"Loops of {sample}", data, settings={"Cell line": sample})
    found = read_back(table, simulated, form, tmp_path)
    assert [found[chrom, left, left + 50_000] for left in lefts] == pytest.approx(scores, nan_ok=True)
