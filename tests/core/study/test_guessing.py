from loopscope.core import api


def test_init_from_encode_metadata(real, tmp_path):
    spec = api.Study(api.init(tmp_path, "hg19", real / "metadata/encode_GM12878_histones_metadata.tsv")).spec
    tracks = spec.cell_lines["GM12878"].tracks
    assert {"H3K4me3", "H3K27me3"} <= set(tracks)
    assert all(file.startswith("ENCFF") for track in tracks.values() for file in track.file)
