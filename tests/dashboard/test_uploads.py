"""Files from the browser."""

import uuid

from serving import upload

from loopscope.core.io import limits


def test_uploads_come_in_pieces_and_replace_nothing(opened, tmp_path):
    (_, client), transfer = opened(tmp_path), uuid.uuid4()
    assert upload(client, "../a b.bed", b"12", 4, 0, transfer).json == {}
    assert upload(client, "../a b.bed", b"34", 4, 2, transfer).json == {"file": "uploads/a_b.bed"}
    assert upload(client, "a_b.bed", b"other").json == {"file": "uploads/a_b-2.bed"}
    assert (tmp_path / "uploads/a_b.bed").read_bytes() == b"1234"
    assert "upload limit" in upload(client, "big.bam", b"x", limits.MAX_UPLOAD_BYTES + 1).text
    assert upload(client, "lie.bed", b"more than said", 2).status_code == 400


def test_a_long_name_keeps_its_beginning_and_its_suffixes(opened, tmp_path):
    _, client = opened(tmp_path)
    pipeline = "GM12878_CTCF_rep1_S12_L001_R1_001.trim.merged.nodup.pr1.pval0.01.500K.bfilt.narrowPeak"
    assert upload(client, pipeline, b"x").json == {"file": f"uploads/{pipeline}"}
    stored = upload(client, f"K562_CTCF_{'é' * 300}.narrowPeak.gz", b"x").json["file"]
    assert stored.startswith("uploads/K562_CTCF_é") and stored.endswith("é.narrowPeak.gz")
