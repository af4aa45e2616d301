"""Study files: validation, drafting, examples and downloads."""

import gzip
import hashlib
import json
import logging
import subprocess
import sys
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from planted import cli, edit

from loopscope.core import api
from loopscope.core.study import downloads
from loopscope.core.study.drafting import Entry, entries_of, study_text
from loopscope.core.study.examples import catalogue
from loopscope.core.study.groups import guess_group
from loopscope.core.study.study_file import parse_study

CONTENT = b"chr1\t100\t200\t5\n" * 20_000


class Portal(BaseHTTPRequestHandler):
    """As the ENCODE portal: JSON records, and downloads that redirect to a signed link, here good for one use."""

    def do_GET(self):
        state = self.server
        state.requests.append((time.monotonic(), self.path, self.headers.get("Range")))
        if self.path == "/files/ENCFF001AAA/?format=json":
            href = "/files/ENCFF001AAA/@@download/ENCFF001AAA.bedGraph"
            record = {"href": href, "md5sum": hashlib.md5(CONTENT).hexdigest(), "file_size": len(CONTENT)}
            self.answer(200, json.dumps(record).encode())
        elif "@@download" in self.path:
            state.signed = f"/signed/{len(state.requests)}"
            self.answer(307, b"", Location=state.signed)
        elif self.path == state.signed:
            state.signed, first = None, int(self.headers.get("Range", "bytes=0-")[6:-1])
            ranged = {"Content-Range": f"bytes {first}-{len(CONTENT) - 1}/{len(CONTENT)}"} if first else {}
            self.answer(206 if first else 200, CONTENT[first:], state.cuts.pop(0) if state.cuts else None, **ranged)
        else:
            self.answer(404, b"")

    do_HEAD = do_GET

    def answer(self, status, body, cut=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def portal(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Portal) as server:
        server.requests, server.cuts, server.signed = [], [], None
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(downloads.PORTAL_VARIABLE, server.address)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("loops =", "loop =", r"cell_lines\.A: unknown key 'loop'. Did you mean 'loops'"),
        ("[algorithms.rf]", "[settings]\nmin_span = 5\n[algorithms.rf]", r"settings\.min_span"),
        ("[algorithms.rf]", '[groups]\nREST = "factor"\n[algorithms.rf]', r"groups\.REST"),
        ("n_estimators", "trees", r"algorithms\.rf\.trees"),
        ('assembly = "toy.chrom.sizes"', "", "assembly: Field required"),
        ("toy.chrom.sizes", "hg99", "Unknown assembly 'hg99'"),
        ("A.bedpe", "gone.bedpe", r"gone\.bedpe is not at"),
        ("simulated = true", "simulated = yes", "not valid TOML.*line 2"),
    ],
)
def test_errors_name_the_key(planted, old, new, message):
    edit(planted, old, new)
    with pytest.raises(api.InputError, match=message):
        api.build(planted, api.Plan(subsets=["all"], algorithms=["rf"], importance=False))


def test_groups_are_guessed_and_can_be_overridden(planted):
    names = ["ctcf", "SMC3", "H3K27ac", "POLR2AphosphoS5", "RNA-seq", "DNase-seq", "MAX", "Maxwell"]
    assert list(map(guess_group, names)) == ["architectural"] * 2 + [
        "histone",
        "polymerase",
        "rna",
        "accessibility",
        "tf",
        "other",
    ]
    edit(planted, "[algorithms.rf]", '[groups]\nREST = "architectural"\n[algorithms.rf]')
    assert api.Study(planted).tracks("A") == ["RAD21", "REST", "YY1"]
    assert api.Study(planted).group("REST") == "architectural"


def test_init_then_check(planted):
    (planted / "study.toml").unlink()
    assert cli("init", planted).returncode == 0
    (line,) = api.Study(planted).spec.cell_lines.values()
    assert (list(line.tracks), line.loops[0].file) == (["RAD21", "REST", "YY1"], "A.bedpe")
    assert "exists" in cli("init", planted).stderr
    (planted / "A_REST.narrowPeak").write_text("<html>")
    done = cli("check", planted)
    assert done.returncode == 1
    assert "A_REST.narrowPeak, line 1: this is a web page" in done.stdout
    assert "A_YY1.narrowPeak: narrowPeak, kept 360" in done.stdout


def test_rewriting_a_study_keeps_comments_and_options(planted):
    edit(planted, 'loops = "A.bedpe"', '# from the core facility\nloops = { file = "A.bedpe", min_count = 3 }')
    edit(planted, 'REST.narrowPeak"', 'REST.narrowPeak"  # lot 7')
    text = (planted / "study.toml").read_text()
    entries = [
        replace(e, group="histone") if e.track == "REST" else e
        for e in entries_of(parse_study(text))
        if e.track != "YY1"
    ]
    written = study_text([*entries, Entry("B.bedpe", "loops", "A")], "", "Mine", text)
    assert "# from the core facility" in written and "# lot 7" in written
    spec = parse_study(written)
    assert [(each.file, each.min_count) for each in spec.cell_lines["A"].loops] == [("A.bedpe", 3), ("B.bedpe", None)]
    assert (list(spec.cell_lines["A"].tracks), spec.groups, spec.algorithms) == (
        ["RAD21", "REST"],
        {"REST": "histone"},
        {"rf": {"n_estimators": 20}},
    )


def test_init_from_encode_metadata(real, tmp_path):
    spec = api.Study(api.init(tmp_path, "hg19", real / "metadata/encode_GM12878_histones_metadata.tsv")).spec
    tracks = spec.cell_lines["GM12878"].tracks
    assert {"H3K4me3", "H3K27me3"} <= set(tracks)
    assert all(file.startswith("ENCFF") for track in tracks.values() for file in track.file)


def test_encode_example_converts_its_motifs(encode, real):
    converted = (encode.folder / encode.spec.motifs).read_text().splitlines()
    supplied = (
        gzip.decompress((real / "annotation/CTCF_motifs_JASPAR_MA0139.1.hg19.bed.gz").read_bytes())
        .decode()
        .splitlines()
    )

    def rows(lines):
        return sorted((*cells[:4], float(cells[4]), cells[5]) for cells in map(str.split, lines))

    assert rows(converted) == rows(supplied)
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


def test_an_accession_is_sized_resumed_verified_and_paced(portal, planted, caplog):
    edit(planted, '"A_YY1.narrowPeak"', '"ENCFF001AAA"')
    portal.cuts = [140_000, 0, 0, 0]
    with caplog.at_level(logging.INFO, "loopscope"), pytest.raises(api.InputError, match="Run again to resume"):
        api.check(planted)
    assert "1 files, 0.3 MB" in caplog.text
    assert not any(finding.error for finding in api.check(planted))
    assert (planted / "downloads/ENCFF001AAA.bedGraph").read_bytes() == CONTENT
    assert int(portal.requests[-1][2][6:-1]) > 100_000
    assert np.diff([at for at, path, _ in portal.requests if "/files/" in path]).min() > 0.1
    count = len(portal.requests)
    api.check(planted)
    assert len(portal.requests) == count


def test_urls_and_unknown_accessions(portal, planted):
    edit(planted, "A_YY1.narrowPeak", f"{portal.address}/@@download/y.bedGraph")
    assert [finding.report.kept for finding in api.check(planted) if "YY1" in finding.role] == [20_000]
    edit(planted, "A_REST.narrowPeak", "ENCFF999ZZZ")
    with pytest.raises(api.InputError, match="has no file ENCFF999ZZZ"):
        api.check(planted)


@pytest.mark.parametrize(("module", "unwanted"), [("api", {"dash", "plotly"}), ("cli", {"dash", "pandas", "numpy"})])
def test_the_core_imports_no_dash_and_help_imports_no_science(module, unwanted):
    code = f"import sys, loopscope.core.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=Path.home())
    assert not unwanted & set(loaded.stdout.split())
