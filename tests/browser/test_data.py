"""From files as laboratories have them to a right study, without a terminal."""

from driving import press
from planted import SIZES, write_planted
from playwright.sync_api import expect
from small_files import write_files

from loopscope.core import api

K562_RAD21 = "wgEncodeAwgTfbsSydhK562Rad21UniPk.narrowPeak.gz"
K562_REST = "wgEncodeAwgTfbsHaibK562RestV0416102UniPk.narrowPeak.gz"
HELA_RAD21 = "wgEncodeAwgTfbsSydhHelas3Rad21IggrabUniPk.narrowPeak.gz"


def _cell(page, file, column):
    return page.locator("#study-files .ag-row", has_text=file).locator(f"[col-id={column}]")


def _type(page, file, column, text):
    _cell(page, file, column).click()
    _cell(page, file, column).locator("input").fill(text)
    page.keyboard.press("Enter")
    expect(_cell(page, file, column)).to_have_text(text)


def _upload(page, folder, files):
    with page.expect_file_chooser() as chooser:
        press(page, "Upload files")
    chooser.value.set_files([write_files(folder, files) / name for name in files])
    for name in files:
        expect(_cell(page, f"uploads/{name}", "file")).to_be_in_viewport()


def test_a_folder_of_portal_names_becomes_a_right_study(page, start, tmp_path):
    made = {path.name: path.read_text() for path in write_planted(tmp_path / "made", A={}, B={}).iterdir()}
    files = {
        K562_RAD21: made["A_RAD21.narrowPeak"],
        K562_REST: made["A_REST.narrowPeak"],
        HELA_RAD21: made["B_RAD21.narrowPeak"],
        "ENCFF000AAA.bed.gz": made["B_REST.narrowPeak"],
        "ENCFF000AAB.bed.gz": made["A.bedpe"],
        "toy.chrom.sizes": made["toy.chrom.sizes"],
    }
    served = write_files(tmp_path / "served", files | {f"zz_notes_{n}.txt": "To do." for n in range(4)})
    page.goto(start("serve", served).address)
    questions, problem = page.locator(".question"), page.locator("#study-problem")
    expect(questions).to_contain_text(["AAA.bed.gz needs a cell line and a track name", "AAB.bed.gz needs a cell line"])
    _type(page, "ENCFF000AAB", "cell_line", "k562")
    _type(page, "ENCFF000AAA", "cell_line", "HeLa-S3")
    _type(page, "ENCFF000AAA", "track", "Rad21")
    expect(_cell(page, "ENCFF000AAA", "group")).to_have_text("architectural (by name)")
    press(page, "Save and check")
    expect(problem).to_contain_text("Decide first: HeLa-S3")
    assert not (served / "study.toml").exists()
    _type(page, "ENCFF000AAA", "track", "Rest")
    expect(questions).to_have_count(0)
    expect(problem).to_be_empty()
    page.reload()
    expect(_cell(page, "ENCFF000AAA", "group")).to_have_text("tf (by name)")
    press(page, "Save and check")
    expect(page.locator(".finding")).to_contain_text("The loops of K562 fit its sites")
    expect(page.get_by_role("heading", name="K562: each peak track as the sites")).to_be_visible()

    chain = "".join(f"chain 1 {c} {n} + 0 {n} {c} {n} + 0 {n} 1\n{n}\n\n" for c, n in SIZES.items())
    uploads = {"K562_REST.narrowPeak": made["A_YY1.narrowPeak"], "Patient7_RAD21.narrowPeak": files[HELA_RAD21]}
    _upload(page, tmp_path / "later", uploads | {"same.over.chain": chain})
    expect(questions.first).to_contain_text(f"K562 REST already has {K562_REST}")
    page.reload()  # as does any new drawing of the table
    expect(_cell(page, "same.over.chain", "file")).to_be_in_viewport()
    press(page, "Build and explore")
    expect(page.locator("#problem")).to_contain_text("Decide first")
    press(page, "Replace")
    expect(_cell(page, K562_REST, "role")).to_have_text("not used")
    _cell(page, "ENCFF000AAB", "liftover").click()
    page.locator("#study-files .ag-cell-editor .ag-picker-field-wrapper").click()
    page.get_by_role("option", name="same.over.chain").click()
    expect(questions).to_have_count(0)
    press(page, "Build and explore")  # without saving first
    expect(page.locator("h1")).to_have_text("Overview")

    spec = api.Study(served).spec
    assert {cell: {name: t.file for name, t in line.tracks.items()} for cell, line in spec.cell_lines.items()} == {
        "K562": {"RAD21": [K562_RAD21], "REST": ["uploads/K562_REST.narrowPeak"]},
        "HeLa-S3": {"RAD21": [HELA_RAD21], "REST": ["ENCFF000AAA.bed.gz"]},
        "Patient7": {"RAD21": ["uploads/Patient7_RAD21.narrowPeak"]},
    }
    (loops,) = spec.cell_lines["K562"].loops
    assert (loops.file, loops.liftover, spec.groups) == ("ENCFF000AAB.bed.gz", "uploads/same.over.chain", {})
