"""The buttons that download, against a local server."""

import hashlib
import sys

from planted import write_planted
from playwright.sync_api import expect
from ucsc_mirror import GENES, GENOME, PEAKS

from loopscope.core import api


def test_one_button_gets_the_genome_and_genes_into_the_study(page, ucsc, start, tmp_path):
    (served := tmp_path / "served").mkdir()
    (served / "S2_CTCF.narrowPeak").write_text(PEAKS)
    page.goto(start("serve", served, "--no-build").address)
    button = page.locator("#study-ucsc")
    expect(page.locator("#study-files")).to_contain_text("S2_CTCF")
    expect(button).to_be_hidden()
    page.get_by_text("dm6", exact=True).click()
    expect(button).to_have_text("Get the dm6 genome and genes from UCSC (about 50 MB)")
    assert ucsc.requests == []

    ucsc.may_finish.clear()
    button.click()
    expect(page.locator(".job")).to_contain_text("Downloading dm6.2bit")
    expect(page.locator(".job progress")).to_have_attribute("value", "0.00")
    expect(page.get_by_text("can be built once its files are downloaded")).to_be_visible()
    ucsc.may_finish.set()
    expect(page.locator(".finding")).to_contain_text("Every file was read.")
    expect(page.locator("#study-files")).to_contain_text(GENOME)
    expect(button).to_be_hidden()
    expect(page.locator(".job")).to_have_count(0)  # a file that has arrived is not one that has changed
    spec = api.Study(served).spec
    assert [spec.file(key) for key in ("genome", "genes")] == [
        f"https://hgdownload.soe.ucsc.edu{path}" for path in (GENOME, GENES)
    ]
    assert set(ucsc.requests) == {(GENES, 0), (GENOME, 0)}


def test_the_example_button_downloads_the_example_and_serves_it(page, ucsc, start, planted, tmp_path):
    example = write_planted(tmp_path / "catalogue", Fetched={"sites_a_chromosome": 10})
    text = (example / "study.toml").read_text().replace("simulated = true", "")
    (example / "study.toml").unlink()
    registry = "file\tbytes\tsha256\turl\n"
    for path in example.iterdir():
        content = ucsc.files[f"/{path.name}"] = path.read_bytes()
        registry += f"{path.name}\t{len(content)}\t{hashlib.sha256(content).hexdigest()}\t{ucsc.address}/{path.name}\n"
    (example / "registry.tsv").write_text(registry)
    (example / "encode.toml").write_text(text)
    program = (
        "import pathlib; from loopscope.core.cli import main; from loopscope.core.study.examples import catalogue; "
        f"catalogue._FOLDER = pathlib.Path({str(example)!r}); main()"
    )
    page.goto(start("serve", planted, "--no-build", command=[sys.executable, "-c", program]).address + "/data")
    ucsc.may_finish.clear()
    page.get_by_role("button", name="Get it now").click()
    expect(page.locator(".job")).to_contain_text("Getting the ENCODE example")
    ucsc.may_finish.set()
    expect(page.locator("#study-files")).to_contain_text("Fetched_RAD21.narrowPeak")
    expect(page.locator(".simulated")).to_have_count(0)
    assert (planted / "encode-example/Fetched.bedpe").read_bytes() == ucsc.files["/Fetched.bedpe"]
