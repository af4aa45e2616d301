import numpy as np
import pytest
from planted import edit
from toy_tracks import SIZE, TOY, as_loops, write_bam, write_bigwig

from loopscope.core import api
from loopscope.core.tracks.source import open_file


@pytest.mark.parametrize("name", ["GM12878_CTCF.chr21.hg38.bam", "K562_H3K4me3.chr9_4-6Mb.hg38.bigWig"])
def test_hg38_tracks_are_refused_on_hg19(real, name):
    with pytest.raises(api.InputError, match="does not fit assembly hg19"):
        api.bin_track(real / "signal" / name, as_loops("chr21", [(1000, 1000)]), "hg19")


@pytest.mark.parametrize("kept", [0.01, 0.5, 0.99])
def test_truncated_tracks(tmp_path, kept):
    for path in (
        write_bam(tmp_path / "cut.bam", 0),
        write_bigwig(tmp_path / "cut.bw", [(n, n + 1, float(n)) for n in range(SIZE)]),
    ):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
        with pytest.raises(api.InputError, match="truncated or damaged"), open_file(path, TOY):
            pass


def test_replicates_average_and_strands_add(planted):
    for name, value in (("a", 2), ("b", -6)):
        (planted / f"{name}.bedGraph").write_text(f"chr1\t0\t100\t{value}\n")
    edit(
        planted,
        "[cell_lines.A.tracks]\n",
        '[cell_lines.A.tracks]\nRNA = ["a.bedGraph", "b.bedGraph"]\nX = ["a.bedGraph", "b.bedGraph"]\n',
    )
    study = api.Study(planted)
    assert [study.signal("A", name).bin("chr1", np.array([[0, 100]])).item() for name in ("RNA", "X")] == [
        8,
        -2,
    ]
