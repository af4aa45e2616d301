import numpy as np
import pytest

from loopscope.core.errors import InputError
from loopscope.core.io.shape_table import read_shape_table


def test_a_table_saved_on_windows_reads_alike(shape_folder, tmp_path):
    clean, saved = shape_folder / "all_fivemers.Roll", tmp_path / "saved"
    saved.write_text(clean.read_text() + "\n", "utf-8-sig", newline="\r\n")
    np.testing.assert_array_equal(read_shape_table(saved, "Roll").values, read_shape_table(clean, "Roll").values)


@pytest.mark.parametrize(
    ("shape", "change", "lacking"),
    [
        ("MGW", lambda text: text, "AAAAA"),
        ("Roll", lambda text: text.replace(".", ","), "AAAAA"),
        ("Roll", lambda text: text.partition(">TTTTT")[0], "TTTTT"),
    ],
    ids=["another shape", "decimal commas", "cut short"],
)
def test_a_wrong_table_is_refused(shape_folder, tmp_path, shape, change, lacking):
    (tmp_path / "table").write_text(change((shape_folder / "all_fivemers.Roll").read_text()))
    with pytest.raises(InputError, match=f"lacks the values of {lacking}"):
        read_shape_table(tmp_path / "table", shape)
