"""The lanes of a locus figure that come from the DNA: motifs, and the bases."""

from collections.abc import Sequence

import pandas as pd

from ...core.errors import InputError
from ...core.features.motifs import SiteMotifs
from ...core.genome.locus import Locus
from ...core.pairs.sites import has_sites
from ...core.study.inputs.annotations import MOTIF_MATRIX, MOTIFS
from ...core.study.inputs.genome import GENOME, genome_of
from ..figures.locus import LocusFigure
from ..view import View
from .study_data import annotated, overlapping

_WIDEST_WITH_BASES = 500  # bp; beyond, a base is narrower than two pixels of a laptop's screen


def _hover(motifs: pd.DataFrame, scores: list[str]) -> list[str]:
    places = motifs[["chrom", "start", "end", "strand"]].to_numpy().tolist()
    return [
        f"Motif pointing {'right' if strand == '+' else 'left'}, {score}<br>{Locus(chrom, start, end)}"
        for (chrom, start, end, strand), score in zip(places, scores, strict=True)
    ]


def _scanned(view: View, locus: Locus, cells: Sequence[str]) -> pd.DataFrame | None:
    """Those of all the cell lines, once. A listed motif's estimated score is the first line's."""
    results = [view.get(SiteMotifs(cell)) for cell in cells]
    tables = [overlapping(result.rows, locus) for result in results if result]
    if not tables:
        return None
    motifs = pd.concat(tables).drop_duplicates(["start", "end", "strand"])
    scores = [
        f"{bits:.1f} bits" if scanned else f"about {bits:.0f} bits by its rank in the motif file"
        for bits, scanned in zip(motifs["score"].tolist(), motifs["scanned"].tolist(), strict=True)
    ]
    return motifs.assign(hover=_hover(motifs, scores))


def _listed(view: View, locus: Locus) -> pd.DataFrame | None:
    rows = annotated(view, MOTIFS)
    if rows is None:
        return None
    motifs = overlapping(rows, locus)
    scores = [f"score {score:.3g} in the motif file" if score else "without a score" for score in motifs["score"]]
    return motifs.assign(hover=_hover(motifs, scores))


def draw_motifs(view: View, figure: LocusFigure, cells: Sequence[str]) -> None:
    """With a genome, those at the sites of these cell lines. Otherwise those of the motif file."""
    study = view.study
    scanned_cells = [cell for cell in cells if GENOME.source(study.spec) and has_sites(study, cell)]
    motifs = _scanned(view, figure.locus, scanned_cells) if scanned_cells else _listed(view, figure.locus)
    if motifs is not None:
        figure.motifs(motifs, "Motifs" if scanned_cells and MOTIF_MATRIX.source(study.spec) else "CTCF motifs")


def draw_bases(view: View, figure: LocusFigure) -> list[str]:
    """Adds the bases to a narrow view, once the genome has been read. Returns what kept them from being drawn."""
    task, locus = GENOME.task(view.study.spec), figure.locus
    if task is None or locus.width > _WIDEST_WITH_BASES or not view.get(task):
        return []
    try:
        genome = genome_of(view.study)
    except InputError as error:
        return [f"The bases cannot be drawn. {error}"]
    if genome:
        figure.bases(genome.fetch(locus.chrom, locus.start, locus.end))
    return []
