import cooler
import numpy as np
import pytest

from loopscope.core import api
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.contacts import check_contacts, read_contacts


def test_real_contact_map(real, hg19):
    path = real / "hic/GM12878_Rao2014_2.5Mb.cool"
    square, start, size = read_contacts(path, hg19, "chr1", 11_000_000, 60_000_000)
    assert (square.shape, start, size) == ((20, 20), 10_000_000, 2_500_000)
    assert np.diag(square, 1).mean() > 3 * np.diag(square, 10).mean() > 0
    with pytest.raises(api.InputError, match="does not fit assembly hg38"):
        check_contacts(path, read_assembly("hg38"))


def test_a_multi_resolution_map_is_read_at_the_finest_size_that_fits(real, hg19, tmp_path):
    cooler.zoomify_cooler(
        str(real / "hic/GM12878_Rao2014_2.5Mb.cool"), str(path := tmp_path / "x.mcool"), [10**7], 10**7
    )
    assert "2,500,000, 10,000,000 bp" in check_contacts(path, hg19).layout
    assert read_contacts(path, hg19, "chr1", 0, 10**8)[2] == 2_500_000
