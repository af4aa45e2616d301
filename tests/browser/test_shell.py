"""What surrounds the pages, under a slow network, a lost server and quick hands."""

import re

from driving import bring_into_view, drawn, go_to, press, until, until_drawn
from playwright.sync_api import expect

from loopscope.core import api
from loopscope.core.features.subsets import custom_subset, save_subset, saved_subsets
from loopscope.core.study.inputs.annotations import GENES

# The page's requests wait in `held` while it is a list.
HOLDING = """
const plainFetch = window.fetch;
window.fetch = async (...request) => {
    if (window.held) await new Promise((release) => window.held.push(release));
    return plainFetch(...request);
};
"""


def hold_requests(page):
    page.evaluate("window.held = []")


def release_requests(page):
    page.evaluate("() => { const held = window.held; window.held = null; held.forEach((release) => release()); }")


def gene_names(study):
    return study.stored(GENES.task(study.spec)).rows["name"].tolist()


def test_pages_draw_and_jobs_show_when_every_request_takes_a_second_and_a_half(page, start, simulated_copy):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 1500, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    page.goto(f"{start('serve', simulated_copy, '--no-build').address}/paper")
    press(page, "Build now")
    expect(page.locator(".job.running")).to_be_visible()
    page.locator("nav").get_by_role("link", name="Models").click()
    expect(page.locator("#metrics-1")).to_be_visible()
    polls = "performance.getEntriesByType('resource').filter(r => r.name.endsWith('/status')).map(r => r.duration)"
    assert min(page.evaluate(polls)) >= 1400


def test_a_stopped_server_is_reported_and_so_is_its_return(chromium, start, simulated_copy):
    server = start("serve", simulated_copy, "--read-only")
    with chromium.new_context() as context:  # not `page`, which forbids failed requests
        page = context.new_page()
        page.goto(f"{server.address}/paper")
        expect(page.locator("h1")).to_have_text("The paper")
        server.stop()
        expect(page.locator("#connection")).to_contain_text("does not answer")
        page.locator("nav").get_by_role("link", name="Assays").click()
        start("serve", simulated_copy, "--read-only", port=server.address.rpartition(":")[2])
        expect(page.locator("#connection")).to_contain_text("answers again")
        expect(page.locator("h1")).to_have_text("Assays")


def click_again(page, pixel):
    """The second half of a double click."""
    page.mouse.move(*pixel)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_double_click_acts_once_and_the_job_bar_leaves_the_end_free(page, start, simulated_copy):
    actions = []

    def note_action(request):
        if request.method == "POST" and request.post_data_json["changedPropIds"] == ["action.data"]:
            actions.append(request.post_data_json["inputs"][0]["value"]["call"][0])

    page.on("request", note_action)
    page.goto(f"{start('serve', simulated_copy, '--no-build').address}/paper")
    page.get_by_role("button", name="Build now").first.dblclick()
    page.locator("nav").get_by_role("link", name="Compare subsets").click()
    press(page, "YY1", "Tracks")
    expect(page.get_by_role("group", name="Tracks").get_by_role("button", name="YY1", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Save and run").dblclick()
    expect(page.locator(".job.queued", has_text="Subset CTCF+RAD21+YY1").first).to_be_visible()
    assert len(saved_subsets(api.Study(simulated_copy))) == 1

    gap = "jobs.getBoundingClientRect().top - document.querySelector('main').getBoundingClientRect().bottom"
    until(page, f"scrollTo(0, document.body.scrollHeight), {gap} > -1")  # the page may still be growing

    first_job = page.locator(".job strong").first.inner_text()
    page.locator(".job").first.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job strong").first).not_to_have_text(first_job)
    click_again(page, middle(page.get_by_role("button", name="Cancel").first))
    page.locator("nav").get_by_role("link", name="Assays").click()
    expect(page.locator("h1")).to_have_text("Assays")
    assert actions == ["build", "run-subset", "cancel"]


def test_a_double_click_deletes_one_subset(page, start, simulated_copy):
    study = api.Study(simulated_copy)
    for name, track in (("one", "REST"), ("two", "YY1")):
        save_subset(study, custom_subset(name, [track]))
    page.goto(f"{start('serve', simulated_copy, '--no-build').address}/compare")
    page.get_by_role("button", name="Delete one").click()
    expect(page.get_by_role("button", name="Undo deleting one")).to_be_visible()
    next_button = page.get_by_role("button", name="Delete two")  # it has moved under the pointer
    next_button.scroll_into_view_if_needed()
    click_again(page, middle(next_button))
    press(page, "Undo deleting one")
    expect(page.get_by_role("button", name="Delete one")).to_be_visible()
    assert set(saved_subsets(study)) == {"one", "two"}


def test_genes_are_found_from_any_page_and_a_second_replaces_the_first(page, address, simulated):
    first, second, *_ = gene_names(api.Study(simulated.path))
    page.add_init_script(HOLDING)
    page.goto(f"{address}/paper")
    page.get_by_label("Find a gene").press_sequentially(first.lower())
    expect(page.locator(f"#found-genes option[value='{first}']")).to_be_attached()
    page.keyboard.press("Enter")
    expect(page.locator("nav [aria-current=page]")).to_have_text("Browser")
    box = page.locator("#field-locus")
    expect(box).to_have_value(re.compile("^chr"))
    at_first = drawn(page, "locus", "plot.layout.xaxis.range[1]")
    go_to(page, second)
    until_drawn(page, "locus", f"plot.layout.xaxis.range[1] != {at_first}")
    page.keyboard.type(first)
    expect(box).to_have_value(first)

    # The answer to one gene arrives while the next is half typed.
    hold_requests(page)
    page.keyboard.press("Enter")
    page.keyboard.type(second[:2])
    release_requests(page)
    until_drawn(page, "locus", f"plot.layout.xaxis.range[1] == {at_first}")
    page.keyboard.type(second[2:])
    expect(box).to_have_value(second)


def test_no_key_is_lost_after_a_change_of_field(page, address):
    page.add_init_script(HOLDING)
    page.goto(f"{address}/compare")
    page.locator("#field-bins").fill("450-550")
    hold_requests(page)
    page.locator("#field-name").click()
    page.keyboard.type("mi")
    expect(page.locator("#frame")).to_have_attribute("data-dash-is-loading", "true")
    release_requests(page)
    expect(page.locator("#frame")).not_to_have_attribute("data-dash-is-loading", "true")
    page.keyboard.type("ne")
    expect(page.locator("#field-name")).to_have_value("mine")
    page.keyboard.press("Tab")
    expect(page).to_have_url(re.compile(r"bins=450-550&name=mine$"))


def test_panning_comes_back_from_a_chromosomes_start(page, address):
    page.goto(f"{address}/browser?locus=chr1:1-400000")
    bring_into_view(page, "locus")
    for key in ["ArrowLeft"] * 3 + ["ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("#field-locus")).to_have_value("chr1:100,001-500,000")
    go_to(page, "chr1:1-400000")
    until_drawn(page, "locus", "plot.layout.xaxis.range[0] < 1")
    x, y = middle(page.locator("#locus .nsewdrag").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=4)
    page.mouse.up()
    until_drawn(page, "locus", "plot._fullLayout.xaxis.range[0] == 0.5")


def test_an_anchor_reaches_its_figure_in_a_fresh_tab(page, address):
    page.goto(f"{address}/importance#permutation")
    expect(page.locator("#permutation")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


def test_the_side_bar_fits_and_more_works_by_keyboard(page, address):
    page.goto(address)
    expect(page.locator("nav a").last).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="Tested on")).to_be_hidden()
    page.locator(".more summary").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".in-force")).to_contain_text("Tested on")
    expect(page.get_by_role("group", name="Tested on").get_by_role("button").last).to_be_focused()
    page.locator(".in-force").get_by_role("link", name="Reset").click()
    expect(page.locator(".in-force")).to_have_count(0)
