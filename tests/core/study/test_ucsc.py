import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from ucsc_mirror import GENES, GENOME, PEAKS

from loopscope.core import api, steps
from loopscope.core.genome.dna import decode
from loopscope.core.io.chrom_sizes import NAMED
from loopscope.core.io.user_cache import CACHE_VARIABLE, cache_path
from loopscope.core.study import downloads
from loopscope.core.study.entries import Entry, with_ucsc_files
from loopscope.core.study.inputs.genome import genome_of
from loopscope.core.study.ucsc import ucsc_files

SERVER = "https://hgdownload.soe.ucsc.edu"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(downloads, "_PAUSE", 0)


def with_peaks(folder):
    folder.mkdir()
    (folder / "S2_CTCF.narrowPeak").write_text(PEAKS)
    return folder


def test_every_named_assembly_has_a_genome_and_genes():
    assert all([file.role for file in ucsc_files(name)] == ["genome", "genes"] for name in NAMED)
    assert ucsc_files("GRCh38")[0].url == f"{SERVER}/goldenPath/hg38/bigZips/hg38.2bit"


def test_init_states_the_size_and_downloads_once_for_all_studies(ucsc, tmp_path, caplog):
    shares = []
    with caplog.at_level("INFO", "loopscope"):
        api.init(with_peaks(tmp_path / "one"), "dm6", get_genome=True, report=lambda text, share: shares.append(share))
    assert "Downloading 2 files, 0.3 MB in all." in caplog.messages
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1
    study = api.Study(api.init(with_peaks(tmp_path / "two"), "BDGP6", get_genome=True))
    assert ucsc.requests == [(GENOME, 0), (GENES, 0)]
    assert decode(genome_of(study).fetch("chr4", 7, 14)) == "GATTACA"
    assert not (study.folder / "downloads").exists()


def test_whoever_receives_the_study_gets_the_same_files(ucsc, tmp_path, monkeypatch):
    path = api.init(with_peaks(tmp_path / "mine"), "dm6", get_genome=True)
    assert f'genome = "{SERVER}{GENOME}"' in path.read_text()
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "their-cache"))
    study = steps.with_files(shutil.copytree(path.parent, tmp_path / "theirs"), steps.quiet)
    assert study.existing(SERVER + GENOME).is_relative_to(tmp_path / "their-cache")
    assert study.existing(SERVER + GENOME).read_bytes() == ucsc.files[GENOME]


def test_two_studies_at_once_share_one_download_which_resumes(ucsc, tmp_path):
    ucsc.cuts = [2**17]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: api.init(with_peaks(tmp_path / name), "dm6", get_genome=True), "ab"))
    assert ucsc.requests == [(GENOME, 0), (GENOME, 2**17), (GENES, 0)]
    assert (cache_path() / "ucsc/dm6/dm6.2bit").read_bytes() == ucsc.files[GENOME]


def test_a_login_page_is_not_kept_as_the_genome(ucsc, tmp_path):
    ucsc.files[GENOME] = b"<html>Log in</html>"
    with pytest.raises(api.InputError, match="login page"):
        api.init(with_peaks(tmp_path / "study"), "dm6", get_genome=True)
    assert not list(cache_path().rglob("*.2bit"))


def test_without_a_named_assembly_nothing_is_written_or_fetched(ucsc, tmp_path):
    with pytest.raises(api.InputError, match="give one of these as the assembly"):
        api.init(with_peaks(tmp_path / "study"), get_genome=True)
    assert (ucsc.requests, list(tmp_path.rglob("*.toml"))) == ([], [])


def test_own_files_stay_and_those_of_another_assembly_go():
    own = Entry("genes.gtf", "genes")
    assert with_ucsc_files(with_ucsc_files([own], "hg19"), "dm6") == [own, Entry(SERVER + GENOME, "genome")]
