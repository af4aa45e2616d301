import hashlib

import pytest
from portal import CONTENT

from loopscope.core import api
from loopscope.core.study.examples import catalogue
from loopscope.core.study.inputs.annotations import MOTIFS


def test_encode_example_reads_its_motifs_as_they_are_published(encode):
    motifs = encode.run(MOTIFS.task(encode.spec))
    assert (len(motifs.rows), motifs.report.dropped) == (110_059, {})
    assert motifs.rows.query("chrom == 'chr1' and start == 11222").to_numpy().tolist() == [
        ["chr1", 11222, 11241, "-", 24.4754]
    ]
    assert [len(encode.tracks(cell)) for cell in encode.cells] == [21, 21]


def test_encode_reads_example_names_23_tracks_with_checksums(real, tmp_path):
    study = api.Study(api.example("encode-reads", tmp_path, real))
    assert [(len(line.tracks), len(line.loops)) for line in study.spec.cell_lines.values()] == [(23, 2), (23, 1)]
    assert {source for source in study.sources if source.startswith("ENCFF")} == set(study.spec.checksums)


def test_an_example_never_overwrites_a_study(planted):
    with pytest.raises(api.InputError, match="another study"):
        api.example("encode", planted, planted)


@pytest.mark.parametrize("right", [True, False])
def test_example_downloads_by_url_and_checksum(portal, tmp_path, monkeypatch, right):
    monkeypatch.setattr(catalogue, "_FOLDER", tmp_path)
    digest = hashlib.sha256(CONTENT * right).hexdigest()
    (tmp_path / "registry.tsv").write_text(
        f"file\tbytes\tsha256\turl\nx/t.bg\t{len(CONTENT)}\t{digest}\t{portal.address}/@@download/t\n"
    )
    (tmp_path / "encode.toml").write_text('file = "x/t.bg"')
    portal.cuts = [100_000]
    if right:
        api.example("encode", tmp_path / "out")
        assert (tmp_path / "out/x/t.bg").read_bytes() == CONTENT
    else:
        with pytest.raises(api.InputError, match="checksum"):
            api.example("encode", tmp_path / "out")
        assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]


@pytest.mark.parametrize(("name", "linked"), [("simulated", "SimA"), ("encode", "peaks")])
def test_an_example_is_not_written_through_a_link(tmp_path, name, linked):
    (outside := tmp_path / "outside").mkdir()
    (tmp_path / linked).symlink_to(outside)
    with pytest.raises(api.InputError, match="symbolic link"):
        api.example(name, tmp_path, source=outside)
