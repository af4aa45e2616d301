"""Which tracks matter, and where in the window."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import Importance, importance_task
from ...core.analyses.balanced.permutation import Permutation
from ...core.analyses.balanced.profiles import AT_ANCHORS, Profile, zone_sizes
from ...core.features.mean_signal import MeanSignal
from ...core.genome.arrays import Array
from ...core.genome.windows import BINS, REGIONS, WHOLE, region_of
from ...core.learning.algorithms.registry import TREES
from ...core.study.names import counterpart
from ..blocks import Block, Chart, Choice, Controls, More, Text
from ..figures.charts import Marks, bars, matrix
from ..figures.theme import BLUE, GREY, GROUP_COLOURS, MODEL_COLOURS, PALE, cell_colours
from ..figures.window import POOLED, ZOOM_LABELS, ZOOMS, Curves, Shading, by_bin, heat_map, profiles
from ..settings import CELL_LINE
from ..view import NotBuilt, Page, View, link, stored
from ..wording import MODEL_LABELS, counted, group_label, listed
from .fit_settings import subject
from .protocol import pick_protocol
from .study_data import track_colours

SHARE, REAL, NULL, NOISE = "Share of importance", "Real loops", "Shuffled control", "Noise level"
_OVERLAYS = {"none": "Nothing", "algorithms": "Algorithms", "cells": "Cell lines"}
_NAMED_TRACKS, _OPENING_PROFILES = 2, 4
_WHAT_NOISE_IS = "a height that the same model rarely reaches anywhere after shuffling which pairs are loops"


def _fits(view: View, cell: str, algorithm: str, asking: bool = False) -> tuple[Profile | None, Profile | None]:
    """A fit and the same on shuffled labels, where they are built. One section of the page is `asking` for them."""
    look, study, subset = view.get if asking else view.peek, view.study, view.subset
    real = look(importance_task(cell, subset, algorithm, view.protocol))
    null = look(Importance(cell, subset, algorithm, shuffled=True))
    if real is None:
        return None, None
    if null is None or null.earlier != real.earlier:  # two methods need not share a scale
        return Profile.of(study, cell, subset, real), None
    return Profile.of(study, cell, subset, real), Profile.of(study, cell, subset, null)


def _chosen(view: View, asking: bool = False) -> tuple[Profile, Profile | None]:
    profile, null = _fits(view, view.cell, view.algorithm(TREES), asking)
    if profile is None:
        raise NotBuilt
    return profile, null


def _title(view: View, algorithm: str | None = None) -> str:
    model = MODEL_LABELS[algorithm or view.algorithm(TREES)]
    return subject(view, view.cell, model, view.label(view.subset.name), protocol=view.protocol)


def _seen(view: View, profile: Profile) -> str:
    """The tracks and bins that the model was given."""
    tracks = counted(len(profile.tracks), "track")
    if view.subset.ranges == WHOLE:
        return f"{tracks} along the whole window"
    return f"{tracks} in bins {listed([f'{start}-{stop - 1}' for start, stop in view.subset.ranges])} only"


def controls(view: View) -> Iterator[Block]:
    """The cell line, the subset, the algorithm and the zoom."""
    yield Controls(
        [
            view.pick_cell(),
            view.pick_subset(),
            view.pick_algorithm(TREES),
            view.pick("Zoom", "zoom", ZOOM_LABELS),
            More([pick_protocol(view)]),
        ]
    )


def overall(view: View) -> Iterator[Block]:
    """The heat map of the subset's tracks."""
    (profile, null), zoom = _chosen(view, asking=True), view.choice("zoom", ZOOMS)
    best = profile.by_track().nlargest(_NAMED_TRACKS)
    words = (
        f"Given {_seen(view, profile)}, {MODEL_LABELS[view.algorithm(TREES)]} puts {best.sum():.0%} of the "
        f"importance in {view.cell} on {listed(best.index.tolist())}"
    )
    if view.subset.ranges == WHOLE:  # otherwise the choice of bins decides where it lies
        words += (
            f". Of all its importance, {profile.by_zone()[AT_ANCHORS]:.0%} lies within a tenth of the loop's length "
            "(L) of an anchor"
        )
        if null:
            words += f", against {null.by_zone()[AT_ANCHORS]:.0%} after shuffling which pairs are loops"
    caption = [f"Importance is how much the model relies on a bin. It was given {_seen(view, profile)}."]
    if zoom == "whole":
        caption.append(f"Each cell adds {POOLED} bins.")
    level, columns = None, {SHARE: profile.shares}
    if null:
        level = profile.noise_level(null)
        columns["Above noise"] = profile.shares > level
        caption.append(
            f"Colour marks the {counted(int(columns['Above noise'].sum()), 'bin')} above the noise level of "
            f"{level:.2%}, which is {_WHAT_NOISE_IS}. A grey bin cannot be told from chance by itself, though "
            "many together may matter: see below what scrambling a track does."
        )
    else:
        caption.append("The noise level is not built yet, so any of this may be chance.")
    yield Text(f"{words}.", "lead")
    links = [link(tracks=[track]) + "#profiles" for track in profile.tracks]
    yield Chart(
        "importance",
        f"Importance by track and position: {_title(view)}",
        heat_map(profile.tracks, profile.shares, Shading(SHARE, faded_up_to=level), zoom, links),
        lambda: by_bin(profile.tracks, **columns),
        " ".join([*caption, "Click a row for its profile."]),
        wide=True,
    )


def _overlays(view: View) -> dict[str, str]:
    return {name: label for name, label in _OVERLAYS.items() if name != "cells" or len(view.mapped_cells) > 1}


def _overlaid(view: View) -> Iterator[tuple[str, str, str, str]]:
    """The name, colour, cell line and algorithm of each fit that the overlay asks for."""
    study, overlay = view.study, view.choice("overlay", _overlays(view))
    if overlay == "algorithms":
        for algorithm in TREES:
            yield MODEL_LABELS[algorithm], MODEL_COLOURS[MODEL_LABELS[algorithm]], view.cell, algorithm
    elif overlay == "cells":
        for cell in study.modelled_cells:
            if view.subset.tracks_in(study, cell):
                yield cell, cell_colours(study.cells)[cell], cell, view.algorithm(TREES)


def _curves(view: View, profile: Profile, null: Profile | None) -> list[Curves]:
    """Every fit that is drawn has its own noise level."""
    here, curves = view.study.tracks(view.cell), []

    def add(name: str, colour: str | dict[str, str], fit: Profile, values: Array, dash: str = "solid") -> None:
        tracks = [counterpart(track, fit.tracks, here) or track for track in fit.tracks]
        by_track = dict(zip(tracks, np.broadcast_to(values, fit.shares.shape), strict=True))
        curves.append(Curves(name, colour, by_track, dash))

    if view.choice("overlay", _overlays(view)) == "none":
        if null:
            add(NULL, PALE, null, null.shares)
            add(NOISE, GREY, profile, np.array(profile.noise_level(null)), "dash")
        add(f"{REAL} (in colour)", track_colours(view, view.cell), profile, profile.shares)
    for name, colour, cell, algorithm in _overlaid(view):
        other, other_null = _fits(view, cell, algorithm, asking=True)
        if other and other_null:
            add(f"{name}, noise level", colour, other, np.array(other.noise_level(other_null)), "dash")
        if other:
            add(name, colour, other, other.shares)
    return curves


def _tidy(tracks: list[str], curves: list[Curves]) -> pd.DataFrame:
    absent = np.full(BINS, np.nan)
    columns = {curve.name: np.array([curve.by_track.get(track, absent) for track in tracks]) for curve in curves}
    return by_bin(tracks, **columns)


def _mean_signal(view: View, tracks: list[str], zoom: str) -> Iterator[Block]:
    results = stored({track: MeanSignal(view.cell, track) for track in tracks}, view.get)
    if results:
        undetected, loops = zip(*(result.means for result in results.values()), strict=True)
        curves = [
            Curves("Undetected pairs", PALE, dict(zip(results, undetected, strict=True))),
            Curves("Loops (in colour)", track_colours(view, view.cell), dict(zip(results, loops, strict=True))),
        ]
        yield Chart(
            "mean-signal",
            f"Mean signal: {subject(view, view.cell)}",
            profiles(list(results), curves, "Mean signal (track's units)", ".3~r", zoom),
            lambda: _tidy(list(results), curves),
            "Over the loops and as many undetected pairs.",
            settings={CELL_LINE: view.cell},  # no model has a part in it
        )


def per_track(view: View) -> Iterator[Block]:
    """Importance and mean signal along the window, for the ticked tracks."""
    (profile, null), zoom = _chosen(view), view.choice("zoom", ZOOMS)
    tracks = view.many("tracks", profile.tracks, profile.by_track().nlargest(_OPENING_PROFILES).index.tolist())
    options = {track: track for track in profile.tracks}
    ticks = Choice("Profiles of", "tracks", options, tracks, track_colours(view, view.cell))
    yield Controls([ticks, view.pick("Overlay", "overlay", _overlays(view))])
    if not tracks:
        yield Text("Tick a track to see its profile.")
        return
    curves = _curves(view, profile, null)
    beside = {"none": "", "algorithms": ", beside other algorithms", "cells": ", beside other cell lines"}
    yield Chart(
        "profiles",
        f"Importance profiles: {_title(view)}{beside[view.choice('overlay', _overlays(view))]}",
        profiles(tracks, curves, SHARE, ".2~%", zoom),
        lambda: _tidy(tracks, curves),
        f"Each track has its own scale. A peak counts only where it passes the dashed noise level: {_WHAT_NOISE_IS}.",
    )
    yield from _mean_signal(view, tracks, zoom)


def _top_bins(view: View, profile: Profile, null: Profile | None, count: int) -> Iterator[Block]:
    top = profile.top(count).rename(columns={"track": "Track", "bin": "Bin", "share": SHARE})
    if top.empty:
        return
    top["Group"] = top["Track"].map(partial(group_label, view.study))
    top["Region"] = region_of(top["Bin"].to_numpy())
    top["Label"] = [
        f"{track}, bin {at} ({region.lower()})" for track, at, region in top[["Track", "Bin", "Region"]].to_numpy()
    ]
    drawn, within_noise = top, "Under the noise level"
    if null:
        top["Above noise"] = top[SHARE] > profile.noise_level(null)
        drawn = top.assign(Group=top["Group"].where(top["Above noise"], within_noise))
    zooms = {"Left anchor": "left", "Right anchor": "right"}
    marks = Marks(
        "Group",
        GROUP_COLOURS | {within_noise: PALE},
        lambda row: link(tracks=[row["Track"]], zoom=zooms.get(row["Region"])) + "#profiles",
    )
    caption = "The anchors lie between bins 499 and 500, and 999 and 1000."
    yield Chart("top-bins", f"Top bins: {_title(view)}", bars(drawn, "Label", SHARE, marks), top, caption)


def _totals(view: View, name: str, what: str, by_fit: dict[str, pd.Series], caption: str = "") -> Chart:
    table = pd.DataFrame(by_fit, index=by_fit[REAL].index).rename_axis(what).reset_index()
    table = table.melt(what, var_name="Fit", value_name=SHARE)
    to_profile = (lambda row: link(tracks=[row[what]]) + "#profiles") if what == "Track" else None
    marks = Marks("Fit", {REAL: BLUE, NULL: PALE, "Share of the bins": GREY}, to_profile)
    return Chart(name, f"Total by {what.lower()}: {_title(view)}", bars(table, what, SHARE, marks), table, caption)


def totals(view: View) -> Iterator[Block]:
    """The top bins, and the totals by track, group and place beside those of shuffled labels."""
    profile, null = _chosen(view)
    count = view.pick("Top bins", "top", ("10", "20", "30", "50"), "20")
    yield Controls([count])
    yield from _top_bins(view, profile, null, int(str(count.value)))
    fits = {REAL: profile, NULL: null} if null else {REAL: profile}
    by_track = {name: fit.by_track() for name, fit in fits.items()}
    ranked = {name: shares.sort_values(ascending=False) for name, shares in by_track.items()}
    caption = "Dense tracks gather importance by chance, as shuffling shows. See below what scrambling a track does."
    yield _totals(view, "by-track", "Track", ranked, caption)
    group = partial(group_label, view.study)
    by_group = {name: shares.groupby(group, sort=False).sum() for name, shares in by_track.items()}
    yield _totals(view, "by-group", "Group", by_group)
    by_zone = {name: fit.by_zone() for name, fit in fits.items()} | {"Share of the bins": zone_sizes(view.subset)}
    yield _totals(view, "by-zone", "Place", by_zone)


def permutation(view: View) -> Iterator[Block]:
    """The AUROC that is lost when a block is shuffled, for any algorithm."""
    algorithm = view.algorithm(name="permuted")
    yield Text("What happens when a track is scrambled?", "heading")
    yield Controls([view.pick_algorithm(name="permuted")])
    blocks = view.need(Permutation(Fit(view.cell, view.subset, algorithm))).blocks
    about = subject(view, view.cell, MODEL_LABELS[algorithm], view.label(view.subset.name))
    lost = blocks.pivot(index="track", columns="region", values="drop").rename_axis(index=None, columns=None)
    lost = lost.loc[lost.sum(axis=1).sort_values(ascending=False).index, [name for name in REGIONS if name in lost]]
    yield Chart(
        "permutation",
        f"AUROC lost on held-out chromosomes: {about}",
        matrix(lost, lowest=0),
        blocks.rename(columns={"track": "Track", "region": "Region", "drop": "AUROC lost", "sd": "SD over folds"}),
        "One track over one region is shuffled among held-out pairs. Tracks that stand in for each other both lose "
        "little.",
    )
    profile = _fits(view, view.cell, algorithm)[0] if algorithm in TREES else None
    if profile:
        shares = profile.by_region().loc[lost.index, lost.columns]
        yield Chart(
            "own-blocks",
            f"Importance in the same regions: {_title(view, algorithm)}",
            matrix(shares, ".1%", lowest=0),
            shares.rename_axis("Track").reset_index(),
        )


PAGE = Page("/importance", "Importance", [controls, overall, per_track, totals, permutation])
