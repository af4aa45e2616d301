"""Which tracks matter, and where in the window."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...core.analyses.balanced.fits import Fit
from ...core.analyses.balanced.importance import Importance, importance_task
from ...core.analyses.balanced.permutation import Permutation
from ...core.analyses.balanced.profiles import Profile, zone_sizes
from ...core.features.mean_signal import MeanSignal
from ...core.genome.windows import REGIONS, region_of
from ...core.learning.algorithms.registry import TREES
from ..blocks import Block, Chart, Choice, Controls, Text
from ..figures.charts import Marks, bars, matrix
from ..figures.theme import BLUE, GREY, GROUP_COLOURS, MODEL_COLOURS, PALE, cell_colours
from ..figures.window import CENTRES, POOLED, ZOOM_LABELS, ZOOMS, Curves, Shading, by_bin, heat_map, profiles
from ..view import NotBuilt, Page, View, link
from ..wording import MODEL_LABELS, cell_title, group_label, listed
from .shared import track_colours

SHARE, NULL = "Share of importance", "Shuffled labels"
_OVERLAYS = {"none": "Nothing", "algorithms": "Algorithms", "cells": "Cell lines"}


def _profile(view: View, task: Importance | Fit, asking: bool = True) -> Profile | None:
    result = view.get(task) if asking else view.peek(task)
    return Profile.of(task.matrix(view.study), result) if result else None


def _chosen(view: View, asking: bool = False) -> Profile:
    if profile := _profile(view, importance_task(view.cell, view.subset, view.algorithm(TREES), view.protocol), asking):
        return profile
    raise NotBuilt


def _null(view: View, asking: bool = False) -> Profile | None:
    return _profile(view, Importance(view.cell, view.subset, view.algorithm(TREES), shuffled=True), asking)


def _title(view: View) -> str:
    return f"{MODEL_LABELS[view.algorithm(TREES)]}, {cell_title(view.study, view.cell)}, {view.label(view.subset.name)}"


def controls(view: View) -> Iterator[Block]:
    yield Controls(
        [
            view.pick_cell(),
            view.pick_subset(),
            view.pick_algorithm(TREES),
            view.pick("Zoom", "zoom", ZOOM_LABELS),
        ]
    )


def overall(view: View) -> Iterator[Block]:
    profile, zoom = _chosen(view, asking=True), view.choice("zoom", ZOOMS)
    null, best = _null(view), profile.by_track().nlargest(2)
    against = f", against {null.by_zone().iloc[0]:.0%} with shuffled labels" if null else ""
    yield Text(
        f"{listed(best.index.tolist())} {'carry' if len(best) > 1 else 'carries'} {best.sum():.0%} of the "
        f"importance. Over all tracks, {profile.by_zone().iloc[0]:.0%} lies within a tenth of the loop's length (L) "
        f"of an anchor{against}.",
        "lead",
    )
    links = [link(tracks=[track]) + "#profiles" for track in profile.tracks]
    yield Chart(
        "importance",
        f"Importance by track and position: {_title(view)}",
        heat_map(profile.tracks, profile.shares, Shading(SHARE), zoom, links),
        lambda: by_bin(profile.tracks, **{SHARE: profile.shares}),
        f"From a fit on all 1,500 bins{f'; each cell adds {POOLED} of them' * (zoom == 'whole')}. The colour scale is "
        "stretched so that small shares show. Click a row for its profile.",
        wide=True,
    )


def _curves(view: View, profile: Profile) -> list[Curves]:
    study, algorithm, overlay = view.study, view.algorithm(TREES), view.choice("overlay", _OVERLAYS)
    lines: list[tuple[str, str | dict[str, str], Profile | None]] = [(NULL, PALE, _null(view, asking=True))]
    if overlay == "none":
        lines.append(("Real labels (in colour)", track_colours(view, view.cell), profile))
    for name in TREES if overlay == "algorithms" else ():
        task = importance_task(view.cell, view.subset, name, view.protocol)
        lines.append((MODEL_LABELS[name], MODEL_COLOURS[MODEL_LABELS[name]], _profile(view, task)))
    for cell in study.mapped_cells if overlay == "cells" else ():
        if view.subset.tracks_in(study, cell):
            lines.append(
                (
                    cell,
                    cell_colours(study.cells)[cell],
                    _profile(view, importance_task(cell, view.subset, algorithm, view.protocol)),
                )
            )
    return [Curves(name, colour, dict(zip(own.tracks, own.shares, strict=True))) for name, colour, own in lines if own]


def _tidy(tracks: list[str], curves: list[Curves]) -> pd.DataFrame:
    absent = np.full(len(CENTRES), np.nan)
    return by_bin(
        tracks, **{each.name: np.array([each.by_track.get(track, absent) for track in tracks]) for each in curves}
    )


def per_track(view: View) -> Iterator[Block]:
    profile, zoom = _chosen(view), view.choice("zoom", ZOOMS)
    tracks = view.many("tracks", profile.tracks, profile.by_track().nlargest(4).index.tolist())
    ticks = Choice(
        "Profiles of", "tracks", {track: track for track in profile.tracks}, tracks, track_colours(view, view.cell)
    )
    yield Controls([ticks, view.pick("Overlay", "overlay", _OVERLAYS)])
    if not tracks:
        yield Text("Tick a track to see its profile.")
        return
    curves = _curves(view, profile)
    caption = (
        "Each track has its own scale. A peak counts only where it stands above the grey line: the same fit after "
        "shuffling which pairs are loops."
    )
    yield Chart(
        "profiles",
        f"Importance profiles: {_title(view)}",
        profiles(tracks, curves, SHARE, ".2~%", zoom),
        lambda: _tidy(tracks, curves),
        caption,
    )
    means = {track: result["means"] for track in tracks if (result := view.get(MeanSignal(view.cell, track)))}
    if means:
        classes: list[tuple[str, Any]] = [
            ("Undetected pairs", PALE),
            ("Loops (in colour)", track_colours(view, view.cell)),
        ]
        signal = [
            Curves(name, colour, {track: both[row] for track, both in means.items()})
            for row, (name, colour) in enumerate(classes)
        ]
        figure = profiles(list(means), signal, "Mean signal (track's units)", ".3~r", zoom)
        yield Chart(
            "mean-signal",
            f"Mean signal, {view.cell}",
            figure,
            lambda: _tidy(list(means), signal),
            "Over the balanced sample, on the same axis.",
        )


def totals(view: View) -> Iterator[Block]:
    profile, null, group = _chosen(view), _null(view), partial(group_label, view.study)
    count = view.pick("Top bins", "top", ("10", "20", "30", "50"), "20")
    yield Controls([count])
    top = profile.top(int(str(count.value))).rename(columns={"track": "Track", "bin": "Bin", "share": SHARE})
    top = top.assign(Group=top["Track"].map(group), Region=region_of(top["Bin"].to_numpy()))
    top["Label"] = [
        f"{track}, bin {at} ({region.lower()})" for track, at, region in top[["Track", "Bin", "Region"]].to_numpy()
    ]
    zooms = {"Left anchor": "left", "Right anchor": "right"}
    marks = Marks(
        "Group",
        GROUP_COLOURS,
        lambda row: link(tracks=[row["Track"]], zoom=zooms.get(row.get("Region", ""))) + "#profiles",
    )
    if len(top):
        yield Chart(
            "top-bins",
            f"Top bins: {_title(view)}",
            bars(top, "Label", SHARE, marks),
            top,
            "The anchors lie between bins 499 and 500, and 999 and 1000.",
        )
    tracks = profile.by_track().sort_values(ascending=False).rename_axis("Track").reset_index(name=SHARE)
    tracks["Group"] = tracks["Track"].map(group)
    yield Chart(
        "by-track",
        f"Total by track: {_title(view)}",
        bars(tracks, "Track", SHARE, marks),
        tracks,
        "Dense tracks gather some importance by chance: compare the permutation test below.",
    )
    both = {"Real labels": profile} | ({NULL: null} if null else {})
    labels = Marks("Fit", {"Real labels": BLUE, NULL: PALE, "Share of the bins": GREY})
    groups = pd.DataFrame({name: own.by_track().groupby(group, sort=False).sum() for name, own in both.items()})
    zones = pd.DataFrame(
        {name: own.by_zone() for name, own in both.items()} | {"Share of the bins": zone_sizes(view.subset)}
    )
    for name, title, label, wide in (
        ("by-group", "Total by group", "Group", groups),
        ("by-zone", "Total by place", "Place", zones),
    ):
        table = wide.rename_axis(label).reset_index().melt(label, var_name="Fit", value_name=SHARE)
        yield Chart(name, f"{title}: {_title(view)}", bars(table, label, SHARE, labels), table)


def permutation(view: View) -> Iterator[Block]:
    algorithm = view.algorithm(name="permuted")
    yield Text("What happens when a track is scrambled?", "heading")
    yield Controls([view.pick_algorithm(name="permuted")])
    blocks = view.need(Permutation(Fit(view.cell, view.subset, algorithm)))["blocks"]
    lost = blocks.pivot(index="track", columns="region", values="drop").rename_axis(index=None, columns=None)
    lost = lost.loc[lost.sum(axis=1).sort_values(ascending=False).index, [name for name in REGIONS if name in lost]]
    yield Chart(
        "permutation",
        f"AUROC lost on held-out chromosomes: {MODEL_LABELS[algorithm]}, {view.cell}",
        matrix(lost, lowest=0),
        blocks.rename(columns={"track": "Track", "region": "Region", "drop": "AUROC lost", "sd": "SD over folds"}),
        "One track over one region is shuffled among held-out pairs. Tracks that stand in for each other both lose "
        "little.",
    )
    if algorithm in TREES and (
        own := _profile(view, importance_task(view.cell, view.subset, algorithm, view.protocol), False)
    ):
        shares = own.by_region().loc[lost.index, lost.columns]
        yield Chart(
            "own-blocks",
            f"The trees' own importance in the same blocks, {view.cell}",
            matrix(shares, ".1%", lowest=0),
            shares.rename_axis("Track").reset_index(),
        )


PAGE = Page("/importance", "Importance", [controls, overall, per_track, totals, permutation])
