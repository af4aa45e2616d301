"""The Browser page's figure for any locus, without a server."""

import logging

from ...core.analyses.prediction.analysis import shipped_predictions
from ...core.analyses.variants.what_if import MAX_VIEW
from ...core.engine.progress import Reporter
from ...core.engine.runner import run_tasks
from ...core.engine.task import AnyTask
from ...core.errors import InputError
from ...core.features.motifs import motifs_task
from ...core.genome.locus import Locus
from ...core.pairs.candidates import Candidates
from ...core.pairs.sites import Sites, has_sites
from ...core.study.inputs.annotations import GENES, MOTIFS
from ...core.study.inputs.genome import GENOME
from ...core.study.study import Study
from ..blocks import Chart, Text
from ..figures.locus import LocusFigure
from ..pages.browser import state
from ..pages.browser.added_lanes import added_lanes
from ..pages.browser.drawing import tracks
from ..pages.browser.highlights import draw_highlights
from ..pages.lane_looks import lane_looks
from ..session import Session
from ..view import View, blocks_of
from ..wording import length
from .options import PlotOptions, page_parameters

_BUILD = "`loopscope build STUDY --with predictions`"

log = logging.getLogger("loopscope")


class Plotter:
    """Draws loci of one study with the same options. It reads the files that are still unread, and trains nothing."""

    def __init__(self, study: Study, options: PlotOptions, report: Reporter) -> None:
        self._study, self._options, self._report = study, options, report
        self._parameters = page_parameters(study, options)
        self._session = Session(study.path, read_only=True, any_file=True)
        self._ready = False
        self._warned: set[str] = set()

    def _view(self, locus: str) -> View:
        return View(self._session, self._parameters | {"locus": locus})

    def _build(self, *tasks: AnyTask | None) -> None:
        """A result of an earlier method is kept, and marked in the figure."""
        run_tasks(self._study, [task for task in tasks if task and not self._study.stored(task)], report=self._report)

    def locus(self, text: str) -> Locus:
        """The stretch that is drawn for a gene or a locus."""
        if not text.strip():
            raise InputError("A locus is empty. Name a gene, or a locus like chr8:127,000,000-129,000,000.")
        self._build(GENES.task(self._study.spec))
        locus = state.locus(self._view(text))
        if self._options.edits and locus.width > MAX_VIEW:
            raise InputError(f"{text} is too wide to draw edits in. Choose at most {length(MAX_VIEW)}.")
        return locus

    def _warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            log.warning(text)

    def _check_scores(self, view: View, cell: str) -> None:
        asked, known = self._options.scores, state.score_tasks(view, cell)
        if asked and asked not in known:
            raise InputError(f"{cell} has no scores {asked!r}. It can have: {', '.join(known) or 'none'}.")
        if known and self._study.stored(known[state.chosen_scores(view, cell)]):
            return
        if asked or self._options.threshold is not None:
            remedy = f"{_BUILD} makes them" if known else "They need CTCF or RAD21 peaks, or loops to learn from"
            raise InputError(f"{cell} has no stored scores to draw. {remedy}.")
        if known:
            self._warn(f"{cell} is drawn without predicted loops. {_BUILD} adds them.")

    def _check_what_if(self, view: View, cell: str) -> None:
        model = state.genome_model(view, cell)
        if model is None:
            raise InputError("Edits need the genome-wide model, and that needs CTCF or RAD21 peaks as sites.")
        if not self._study.stored(model):
            raise InputError(f"Edits need the genome-wide model of {cell}. {_BUILD} makes it.")
        for edit in state.placed_edits(view):
            if not edit.sites_hit and not edit.made.rearranges:
                raise InputError(f"The edit {edit.asked} hits no site of {cell}. The Browser page shows its sites.")

    def _check_additions(self, view: View) -> None:
        """The page leaves out what it cannot read, and says so beside the figure. A file would only lack it."""
        lanes, file_problems = added_lanes(view)
        unused = LocusFigure(state.locus(view), self._study.assembly, self._study.settings.max_span)
        problems = [*lane_looks(view).problems, *draw_highlights(view, unused)]
        if len(lanes) < len(view.items("lanes")):
            problems += file_problems
        if problems:
            raise InputError(problems[0])

    def _predict_by_shipped_model(self, view: View) -> None:
        """It needs no training. Peaks that it refuses can still be drawn."""
        for quality in shipped_predictions(self._study, state.cells(view)):
            try:
                self._build(quality.prediction)
            except InputError as error:
                self._warn(str(error))

    def _get_ready(self, view: View) -> None:
        study = self._study
        self._check_additions(view)
        self._predict_by_shipped_model(view)
        tasks: list[AnyTask | None] = [MOTIFS.task(study.spec), GENOME.task(study.spec)]
        if self._options.edits:
            self._check_what_if(view, state.cells(view)[0])
        for cell in state.cells(view):
            self._check_scores(view, cell)
            shown = [name for name in state.shown_tracks(view) if study.track_named(cell, name)]
            if has_sites(study, cell):
                tasks += [Sites(cell), Candidates(cell), motifs_task(study, cell)]
            tasks += [file for name in shown for file in study.track(cell, name).files]
        self._build(*tasks)
        self._ready = True

    def chart(self, text: str) -> Chart:
        """What the page would warn of beside the figure goes to the log."""
        self.locus(text)
        if not self._ready:
            self._get_ready(self._view(text))
        blocks = blocks_of(tracks, self._view(text))
        warnings = [block.text for block in blocks if isinstance(block, Text) and block.kind == "warning"]
        chart = next((block for block in blocks if isinstance(block, Chart) and block.name == "locus"), None)
        if chart is None:
            raise InputError(" ".join(warnings) or f"A result that this figure needs is missing. {_BUILD} makes it.")
        for warning in warnings:
            self._warn(warning)
        return chart

    def close(self) -> None:
        """Removes its temporary files."""
        self._session.close()
