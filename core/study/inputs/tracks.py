"""A cell line's tracks, and a peak file of sites that is none of them."""

from collections.abc import Iterator

from ...io.wig import declares_wig
from ...tracks.registry import FORMATS
from ...tracks.source import ReadTrackFile
from ..groups import group_of, ordered_tracks
from ..schema import StudyFile
from .head import Head
from .kind import Fit, InputKind, Reading

_BINARY_TRACKS = ("bigWig", "bigBed", "BAM")


class Tracks(InputKind):
    """Named signals of one or more files each."""

    key = "tracks"
    role = "track"
    pattern = "|".join(known.pattern for known in FORMATS)
    per_cell_line = True

    def fit(self, head: Head) -> Fit:
        if head.start.binary in _BINARY_TRACKS or head.has_peak_columns or declares_wig(head.start.lines):
            return Fit.CERTAIN
        # HOMER puts a peak's name before its place.
        is_homer = head.table is not None and head.table.find(["PeakID"]) is not None
        return Fit.LIKELY if head.intervals is not None or is_homer else Fit.IF_NAMED

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        return [source for track in spec.cell_lines[cell].tracks.values() for source in track.file]

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        for name in ordered_tracks(spec, cell):
            for source in spec.cell_lines[cell].tracks[name].file:
                yield Reading(f"{cell} {name} ({group_of(spec, name)})", source, ReadTrackFile(source))


class SiteFile(InputKind):
    """`sites`, where it names a file and not a track."""

    key = "sites"
    per_cell_line = True

    def files(self, spec: StudyFile, cell: str) -> list[str]:
        line = spec.cell_lines[cell]
        return [line.sites] if line.sites and line.sites not in line.tracks else []

    def readings(self, spec: StudyFile, cell: str) -> Iterator[Reading]:
        for source in self.files(spec, cell):
            yield Reading(f"{cell} sites", source, ReadTrackFile(source))
