"""Reads every input of a study, and reports what was kept, dropped, doubtful and wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from ...engine.task import AnyTask
from ...errors import InputError
from ...features.motifs import SiteMotifs
from ...io.report import Report
from ...pairs.calling.replicates import in_words, replicate_agreement
from ...pairs.candidates import Candidates
from ...pairs.coverage import name_some
from ...pairs.from_read_pairs import CallLoops, calling_peaks, pair_files, replicate_calls
from ...pairs.loops import Loops, loop_sources
from ...pairs.sample import Sample
from ...pairs.sites import OWN_ANCHORS, OWN_ANCHORS_TITLE, has_peak_sites, has_sites, site_source, site_track
from ...pairs.snapping import WITHOUT_SITES
from ...study.inputs.genome import GENOME
from ...study.inputs.kind import Reading
from ...study.inputs.registry import readings
from ...study.study import Study
from ..plan import Plan
from ..prediction.confidence import Confidence
from ..prediction.fallback import ShippedModel
from ..prediction.tasks import default_prediction
from ..sequence.windows import is_sequence_only
from .feasibility import require_feasible
from .loop_fit import LoopFit
from .names import name_warnings
from .site_choice import SiteComparison, best_sites, peak_tracks

_FEW_LOOPS = 0.5  # the share with a site at both ends, below which other sites are looked for
_MAIN_CHROMOSOME = 0.1  # of the longest one's length; shorter ones may be scaffolds or the mitochondrion
_SITE_COLUMNS = {
    "track": "Track", "sites": "Sites", "candidates": "Candidate pairs", "loops_kept": "Loops kept",
    "on_site": "Anchors on a site (%)", "moved": "By chance (%)",
}  # fmt: skip


@dataclass(frozen=True)
class Finding:
    """What became of one file or step: a report, an error, a warning, a passed test, or a comparison of sites."""

    role: str
    source: str = ""  # as the study file names it; empty for a step that joins files
    report: Report | None = None
    error: str | None = None
    warning: str | None = None
    passed: str | None = None  # a sentence for `what_was_checked`
    suggested_sites: str | None = None  # a track that would give the cell line in `role` better sites than it has
    site_table: pd.DataFrame | None = field(default=None, compare=False)  # its peak tracks as sites, ready to show

    def __str__(self) -> str:
        if self.error:
            return f"{self.role}: ERROR {self.error}"
        if self.warning:
            return f"{self.role}: WARNING {self.warning}"
        if self.site_table is not None:
            return f"{self.role}: the peak tracks as sites\n{self.site_table.to_string(index=False)}"
        return f"{self.role}: {self.passed or self.report}"


def _read(study: Study, reading: Reading) -> Finding:
    try:
        study.existing(reading.source)
        report = study.run(reading.task).report
    except InputError as error:
        return Finding(reading.role, reading.source, error=str(error))
    return Finding(reading.role, reading.source, replace(report, file=reading.source))


def _files(study: Study) -> Iterator[Finding]:
    """Stored results outlive their files, so even those that are only read along with another must be there."""
    listed = list(readings(study.spec))
    for cell in study.cells:
        listed += [Reading(f"{cell} read pairs", file.options.file, file) for file in pair_files(study, cell)]
    yield from (_read(study, reading) for reading in listed)
    read = {reading.source for reading in listed}
    for source in (source for source in study.sources if source not in read):
        try:
            study.existing(source)
        except InputError as error:
            yield Finding("input", source, error=str(error))


def _pairs(study: Study, cell: str) -> Iterator[Finding]:
    if is_sequence_only(study, cell):
        yield Finding(
            cell,
            warning=f"{cell} has neither loops nor RAD21 or CTCF peaks, so no loop is predicted. `loopscope sequence` "
            "models its peaks. For loops, add such peaks, or name another peak file as its `sites`.",
        )
        return
    has_loops = cell in study.mapped_cells
    if study.line(cell).calls_loops:
        yield from _calls(study, cell)
    elif has_loops:
        yield Finding(cell, report=study.run(Loops(cell)).report)
        if study.line(cell).pairs:
            yield Finding(cell, warning=f"{cell} has a loop file, so its read pairs are only shown, not called.")
    candidates = study.run(Candidates(cell))
    report = candidates.report or Report("sites", "candidate pairs", len(candidates.pairs))
    yield Finding(cell, report=report)
    if not study.tracks(cell):
        words = "Its loops can be browsed and exported, but no model is trained and the assembly is not checked."
        yield Finding(cell, warning=f"{cell} has no track. {words} Add CTCF or RAD21 peaks for those.")
        return
    if not has_peak_sites(study, cell):
        yield Finding(cell, report=Report("sites", OWN_ANCHORS_TITLE, report.kept))
        yield Finding(cell, warning=f"{cell} {OWN_ANCHORS}: prediction and transfer are off.")
    if has_loops:
        yield from _assembly(study, cell)
        yield from _chromosomes(study, cell)
        yield Finding(cell, report=study.run(Sample(cell)).report)
    yield from _motifs(study, cell)
    yield from _obstacles(study, cell)


def _calls(study: Study, cell: str) -> Iterator[Finding]:
    yield Finding(cell, report=study.run(CallLoops(cell)).report)
    line, alone = study.line(cell), [study.run(replicate).loops for replicate in replicate_calls(study, cell)]
    if alone:
        table = replicate_agreement([each.file for each in line.pairs], alone, study.assembly, line.calling.max_fdr)
        for shared, words in zip(table["overlap"].tolist(), in_words(table), strict=True):
            yield Finding(cell, report=Report("replicates", "loops that two replicates share", shared, notes=[words]))
    peaks = calling_peaks(study, cell)
    if peaks and peaks != site_source(study, cell):
        yield Finding(
            cell,
            warning=f"The loops of {cell} are called between peaks ({line.calling.peaks}) that are not its "
            "sites. A pair of sites without those peaks can then never be a loop, which flatters any model that sees "
            "them. Call between the sites, or without peaks.",
        )


def _motifs(study: Study, cell: str) -> Iterator[Finding]:
    if GENOME.source(study.spec):
        motifs = study.run(SiteMotifs(cell))
        yield Finding(cell, report=motifs.report)
        if motifs.unscanned:
            yield Finding(cell, warning=motifs.unscanned)


def _assembly(study: Study, cell: str) -> Iterator[Finding]:
    if not study.assembly.checked:
        yield Finding(cell, warning="The loops' assembly was not checked, since check_assembly is off.")
        return
    if study.line(cell).calls_loops and calling_peaks(study, cell):
        doubt = "The assembly of the read pairs was not checked, since loops called between peaks always lie on them."
        yield Finding(cell, warning=f"{doubt} Make sure that they were mapped to {study.assembly.name}.")
        return
    fits = study.run(LoopFit(cell)).each()
    if all(fit.enrichment.verdict == "fits" for fit in fits):
        what = "its sites" if has_peak_sites(study, cell) else "its tracks"
        yield Finding(cell, passed=f"The loops of {cell} fit {what}.")
    for file, fit in zip(loop_sources(study, cell), fits, strict=True):
        if fit.enrichment.verdict != "fits":
            doubt = f"The assembly of {file.source(study)} could not be confirmed: {fit}."
            yield Finding(cell, warning=f"{doubt} Make sure that it was made on {study.assembly.name}.")


def _chromosomes(study: Study, cell: str) -> Iterator[Finding]:
    candidates, sizes = study.run(Candidates(cell)), study.assembly.sizes
    called, shortest = candidates.chromosomes(), _MAIN_CHROMOSOME * max(sizes.values())
    expected = {*candidates.chromosomes(assayed=False), *(chrom for chrom in sizes if sizes[chrom] >= shortest)}
    expected.discard(study.assembly.match("chrY") or "")  # female samples have none
    lacking = [chrom for chrom in sizes if chrom in expected and chrom not in called]
    if lacking:
        yield Finding(
            cell,
            warning=f"Loops were called on only {len(called)} of {len(called) + len(lacking)} chromosomes. Models are "
            f"neither trained nor tested on {name_some(lacking)}.",
        )


def _obstacles(study: Study, cell: str) -> Iterator[Finding]:
    """What would stop the default build or prediction. Other options may still work, so these are no errors."""
    try:
        if cell in study.mapped_cells:
            require_feasible(study, Plan(cell_lines=[cell]).tasks(study))
        else:
            model = default_prediction(study, cell).model
            if isinstance(model, ShippedModel):
                model.require_usable(study, cell)
                peaks = " and ".join(model.tracks)
                yield Finding(cell, passed=f"The shipped model can predict loops in {cell} from its {peaks} peaks.")
                lack = Confidence.of(model.tracks, study.run(model.landscape(cell)).sites).lack_of_motifs()
                if lack and not GENOME.source(study.spec):  # a scan reports its own gaps
                    yield Finding(cell, warning=lack)
    except InputError as error:
        yield Finding(cell, warning=str(error))


def _site_table(tracks: pd.DataFrame, used: str | None, recommended: str | None) -> pd.DataFrame:
    table = tracks.sort_values("loops_kept", ascending=False, kind="stable", ignore_index=True)
    notes = {used: "in use", recommended: "in use, recommended" if used == recommended else "recommended"}
    percent = {share: (100 * table[share]).round().astype(int) for share in ("on_site", "moved")}
    shown = table.assign(**percent)[list(_SITE_COLUMNS)].rename(columns=_SITE_COLUMNS)
    return shown.assign(Note=[notes.get(track, "") for track in table["track"]])


def _site_choice(study: Study, cell: str) -> Iterator[Finding]:
    """Sites that keep most loops stay, since more sites also mean more candidates and a harder task."""
    if cell not in study.mapped_cells:
        return
    total, kept, words = len(study.run(Loops(cell)).loops), 0, []
    candidates = study.results.current(Candidates(cell))
    suffice = False
    if candidates and candidates.report and has_peak_sites(study, cell):
        kept, lost = candidates.report.kept, candidates.report.dropped.get(WITHOUT_SITES, 0)
        suffice = total - lost >= _FEW_LOOPS * total
        if not suffice:
            words.append(f"The sites keep only {kept:,} of {total:,} loops: {lost:,} lack a site at an end.")
    suggested = table = None
    if peak_tracks(study, cell):
        tracks, used = study.run(SiteComparison(cell)).tracks, site_track(study, cell)
        best = used if suffice else best_sites(tracks, more_than=kept)
        table = _site_table(tracks, used, best)
        if best and best != used:
            suggested, count = best, tracks.set_index("track")["loops_kept"][best]
            words.append(f'{best} peaks as sites would keep {count:,} loops: set sites = "{best}" for {cell}.')
    if words:
        yield Finding(cell, warning=" ".join(words), suggested_sites=suggested)
    if table is not None:
        yield Finding(cell, site_table=table)


def _tried(step: Callable[[Study, str], Iterator[Finding]], study: Study, cell: str) -> Iterator[Finding]:
    try:
        yield from step(study, cell)
    except InputError as error:
        yield Finding(cell, error=str(error))


def check_study(study: Study) -> Iterator[Finding]:
    """One bad file does not hide the next. The steps that join files are tried once all files are read."""
    yield from (Finding(cell, warning=warning) for cell, warning in name_warnings(study))
    files = list(_files(study))
    yield from files
    if any(finding.error for finding in files):
        return
    for cell in study.cells:
        of_pairs = list(_tried(_pairs, study, cell))
        yield from of_pairs
        # Other sites may cure an error of the pairs. One that stops both steps is told once.
        yield from (finding for finding in _tried(_site_choice, study, cell) if finding not in of_pairs)


def what_was_checked(findings: Sequence[Finding]) -> list[str]:
    """A sentence for each test that was made and passed. What could not be tested is among the warnings."""
    files = [finding for finding in findings if finding.source]
    read = ["Every file was read."] if files and not any(finding.error for finding in files) else []
    return read + [finding.passed for finding in findings if finding.passed]


def check_tasks(study: Study) -> Iterator[AnyTask]:
    """The results that only `check` may ask for."""
    if GENOME.source(study.spec):
        yield from (SiteMotifs(cell) for cell in study.cells if has_sites(study, cell))
    for cell in study.cells:
        yield from pair_files(study, cell)
        yield from replicate_calls(study, cell)
    for cell in study.modelled_cells:
        yield LoopFit(cell)
        if peak_tracks(study, cell):
            yield SiteComparison(cell)
