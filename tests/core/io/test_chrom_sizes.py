import pytest

from loopscope.core import api
from loopscope.core.io.chrom_sizes import read_assembly


def test_a_first_chromosome_without_a_length_is_an_error(tmp_path):
    (path := tmp_path / "x.sizes").write_text("chr1\tNA\nchr2\t5000\n")
    with pytest.raises(api.InputError, match="line 1: the length is 'NA'"):
        read_assembly(path)
