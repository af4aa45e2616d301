"""The demo, the genome browser against pyGenomeTracks, and the dashboard under load."""

import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import requests
from chrome import chromium, open_pages, redraw, serving
from genome_tracks import tracks_file
from harness import WORK, Rows, loopscope, real_study, run, timed

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.balanced.permutation import Permutation
from loopscope.core.features.subsets import custom_subset, delete_subset
from loopscope.dashboard.pages import PAGES


def demo() -> Rows:
    shutil.rmtree(folder := WORK / "demo", ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(folder / ".compiled")  # as on a first run
    with chromium() as page:
        started = time.perf_counter()
        with serving("demo", "--dir", folder) as address:
            page.goto(address)
            page.wait_for_selector(".finding")
            yield "`loopscope demo`, first run, to a page with results", f"{time.perf_counter() - started:.0f} s"
    del os.environ["NUMBA_CACHE_DIR"]


def _py_genome_tracks(study: api.Study, region: str) -> float:
    """The same tracks, loops and genes."""
    settings = tracks_file(study, "GM12878", [region.partition(":")[0]])
    command = ("pyGenomeTracks", "--tracks", settings, "--region", region, "-o", settings.with_name("view.png"))
    return min(run(*command).seconds for _ in range(2))


def browser() -> Rows:
    folder = real_study()
    loopscope("build", folder, "--with", "predictions")
    study = api.Study(folder)
    regions = [f"chr8:{start}-{start + 1_500_000}" for start in range(126_000_000, 130_000_000, 400_000)]
    with serving("serve", folder, "--no-build") as address, chromium() as page:
        open_pages(page, address)
        redraw(page, "/browser?locus=chr8:125000000-126500000")
        pan = redraw(page, *(f"?locus={region}" for region in regions))
        yield "a pan of 1.5 Mb with 21 tracks", f"{pan:.0f} ms"
        for path in ("/models", "/importance"):
            redraw(page, path)
            switch = redraw(page, *(f"?subset={name}" for name in ("tf", "transcription", "architectural")))
            yield f"switching the subset on {path}", f"{switch:.0f} ms"
        tracks = ["DNase", "RAD21", "YY1"]
        fit = Fit("GM12878", custom_subset("timed", tracks))
        study.results.path(fit).unlink(missing_ok=True)
        redraw(page, f"/compare?ticked={','.join(tracks)}&name=timed")
        page.get_by_role("button", name="Save and run").click()
        seconds, _ = timed(lambda: page.wait_for_selector("#subsets td:has-text('timed')"))
        yield "five XGBoost folds on a new three-track subset, click to result", f"{seconds:.1f} s"
    delete_subset(study, "timed")
    if shutil.which("pyGenomeTracks"):
        theirs = _py_genome_tracks(study, regions[0])
        yield "pyGenomeTracks on the view of the pan", f"{theirs:.1f} s; speed-up {1000 * theirs / pan:.0f}×"


def _recorded_request(address: str) -> dict[str, Any]:
    """The request by which the browser asks for a page."""
    with chromium() as page:
        with page.expect_request(
            lambda sent: all(each in (sent.post_data or "") for each in ('"path"', "section-0"))
        ) as sent:
            page.goto(address)
        return dict(sent.value.post_data_json or {})


def _user(address: str, template: dict[str, Any], seed: int, seconds: float) -> list[float]:
    """Opens a page or changes it, then looks at it for 1 to 3 s. A failed request counts as NaN."""
    rng, waits, drawn, path = np.random.default_rng(seed), [], None, "/"
    changes: dict[str, Callable[[], dict[str, str]]] = {
        "/browser": lambda: {
            "locus": f"chr{rng.integers(1, 23)}:{(at := rng.integers(20, 45) * 10**6)}-{at + 1_500_000}"
        },
        "/models": lambda: {"subset": str(rng.choice(["all", "tf", "architectural"]))},
        "/importance": lambda: {"subset": str(rng.choice(["all", "tf", "architectural"]))},
    }
    deadline = time.monotonic() + seconds
    with requests.Session() as session:
        while time.monotonic() < deadline:
            time.sleep(rng.uniform(1, 3))
            path = path if path in changes and rng.random() < 0.7 else str(rng.choice([page.path for page in PAGES]))
            location = {"path": path, "query": changes[path]() if path in changes else {}}
            body = template | {
                "inputs": [template["inputs"][0] | {"value": location}, template["inputs"][1]],
                "state": [template["state"][0] | {"value": drawn}],
            }
            wait, answer = timed(
                lambda body=body: session.post(f"{address}/_dash-update-component", json=body, timeout=30)
            )
            drawn = answer.json().get("response", {}).get("drawn", {}).get("data") if answer.ok else None
            waits.append(wait if drawn else np.nan)
    return waits


def load() -> Rows:
    folder = real_study()
    study, users = api.Study(folder), 20
    api.add_subset(study, "load", study.tracks("GM12878")[:-1])
    forest = Permutation(Fit("GM12878", custom_subset("load", study.tracks("GM12878")[:-1]), "rf"))
    study.results.path(forest).unlink(missing_ok=True)
    with serving("serve", folder, "--no-build") as address:
        template = _recorded_request(address)
        with chromium() as page:
            open_pages(page, address)
            redraw(page, "/importance?subset=load&permuted=rf")
            page.get_by_role("button", name="Build all that").first.click()
            page.wait_for_selector(".job.running")
        with ThreadPoolExecutor(users) as pool:
            waits = np.concatenate(list(pool.map(lambda seed: _user(address, template, seed, 30), range(users))))
        training = "training throughout" if not study.results.current(forest) else "which ended early"
    delete_subset(study, "load")
    yield (
        f"{users} users for 30 s beside a forest {training}",
        f"{len(waits)} views, {np.isnan(waits).sum()} errors, 95th percentile {np.nanquantile(waits, 0.95):.2f} s",
    )
