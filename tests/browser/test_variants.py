import io
import re

import pandas as pd
from driving import download, press, until_drawn
from motif_study import MOTIF, planted_sites, write_motif_study
from playwright.sync_api import expect

from loopscope.core.analyses.prediction.tasks import default_prediction


def test_an_uploaded_ranking_survives_a_restart_and_exports(page, start, tmp_path):
    sites = planted_sites(30)
    study = write_motif_study(tmp_path / "study", sites)
    study.run(default_prediction(study, "A"))
    at = sites[sites["forward"] & (sites["motif"] == MOTIF)].nlargest(1, "RAD21")["at"].iloc[0]
    (tmp_path / "v.vcf").write_text(f"chr1\t{at + 40}\trs8\tA\tC\t.\t.\t.\nchr1\t{at + 5}\trs7\tG\tT\t.\t.\t.\n")
    first = start("serve", study.folder, "--no-build")
    page.goto(f"{first.address}/variants")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a file of variants")
    chooser.value.set_files(tmp_path / "v.vcf")
    expect(page.locator(".lead", has_text="v.vcf has 2 variants, and 1 could change loops")).to_be_visible()
    until_drawn(page, "arcs")
    for grid in ("variants", "genes", "loops"):  # leaving the page while rows are on their way would log an error
        expect(page.locator(f"#{grid} .ag-cell", has_text=re.compile(r"\d")).first).to_be_attached()
    page.goto("about:blank")
    first.stop()

    page.goto(f"{start('serve', study.folder, '--no-build').address}/variants")
    expect(page.locator("#rankings")).to_contain_text("v.vcf")
    until_drawn(page, "arcs")
    name, figure = download(page, "motif", "SVG")
    assert name.startswith("Motif-change-by-rs7") and b"rs7" in figure
    assert pd.read_csv(io.BytesIO(download(page, "variants", "CSV")[1]))["Variant"].tolist() == ["rs7", "rs8"]
    page.locator("#variants .ag-cell", has_text="rs8").click()
    expect(page.locator(".finding")).to_contain_text("motif unchanged")
