"""Inputs that are named by accession or URL."""

import logging

import numpy as np
import pytest
from planted import edit
from portal import CONTENT

from loopscope.core import api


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


def test_an_unknown_home_folder_is_an_absent_file(planted):
    edit(planted, "A_YY1.narrowPeak", "~no-such-user/x.bed")
    assert [finding.source for finding in api.check(planted) if finding.error] == ["~no-such-user/x.bed"]


def test_a_malformed_url_gets_a_message(planted):
    edit(planted, "A_YY1.narrowPeak", "http://[/x.bed")
    with pytest.raises(api.InputError, match="valid URL"):
        api.Study(planted)
