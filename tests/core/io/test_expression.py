import pandas as pd
import pytest
from sample_files import EXPRESSION, GENES, saved

from loopscope.core import api
from loopscope.core.io.expression import read_expression


def test_expression_matches_ids_and_symbols_and_counts_the_rest(tmp_path):
    rows, report = read_expression(saved(tmp_path, EXPRESSION), GENES, {"K": "k562"}, "kind")
    assert rows.to_numpy().tolist() == [[1, 4.5, "HCP"], [2, 0, "LCP"]]
    assert report.dropped == {"that match no gene": 1}


def test_an_expression_row_that_has_slipped_is_an_error(tmp_path):
    genes = pd.DataFrame({"start": 0, "end": 9, "id": "", "name": ["A", "B", "C"], "type": ""})
    (path := tmp_path / "x.csv").write_text("gene,note,K\nA,,1\nB,1,5,2\nC,,3\n")
    with pytest.raises(api.InputError, match="line 3: '2' stands under no header"):
        read_expression(path, genes, {"K": "K"})


def test_the_first_gene_may_lack_a_level(tmp_path):
    rows, _ = read_expression(saved(tmp_path, EXPRESSION.replace("4.5", "NA")), GENES, {"K": "K562"})
    assert rows["value:K"].fillna(-1).tolist() == [-1, 0]
