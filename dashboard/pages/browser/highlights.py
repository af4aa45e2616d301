"""The regions and genes that a user has marked, as `highlights=chr8:100-200,MYC`."""

from ....core.errors import InputError
from ....core.genome.locus import Locus, parse_region
from ....core.study.inputs.annotations import GENES
from ...figures.locus import LocusFigure
from ...figures.theme import SKY
from ...view import View
from ..study_data import annotated

MAX_HIGHLIGHTS = 50


def _regions(view: View, text: str) -> list[Locus]:
    """The typed region, or each copy of the named gene."""
    genes = None if ":" in text else annotated(view, GENES)
    if genes is not None:
        copies = genes.loc[genes["name"].str.upper() == text.strip().upper(), ["chrom", "start", "end"]]
        if len(copies):
            return [Locus(*copy) for copy in copies.to_numpy().tolist()]
    return [parse_region(text, view.study.assembly)]


def draw_highlights(view: View, figure: LocusFigure) -> list[str]:
    """Adds those in view, and returns the problems."""
    texts, problems = view.items("highlights"), []
    if len(texts) > MAX_HIGHLIGHTS:
        problems.append(f"Only the first {MAX_HIGHLIGHTS} highlights are drawn. Add many regions as a BED lane.")
    for text in texts[:MAX_HIGHLIGHTS]:
        try:
            for region in _regions(view, text):
                if region.chrom == figure.locus.chrom:
                    figure.highlight(region.start, region.end, SKY)
        except InputError as error:
            problems.append(f"A highlight is left out. {error}")
    return problems
