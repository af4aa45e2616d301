"""Track groups, guessed from well-known names."""

import re
from functools import lru_cache
from typing import get_args

from .names import counterpart
from .schema import Group, StudyFile

GROUPS: tuple[Group, ...] = get_args(Group)

_TFS = (
    "ATF3|CEBPB|JUND|MAX|REST|SIN3A|SP1|SRF|YY1|ZNF143|MYC|JUN|FOS|GATA[1-6]|TAL1|EP300|FOXA[12]|ESR1|SPI1|"
    "RUNX[1-3]|EBF1|PAX5|NANOG|SOX2|POU5F1|TP53|MAZ|NRF1|USF[12]|ELF1|STAT[1-6]|E2F[1-8]"
)
_PATTERNS: dict[Group, str] = {
    "architectural": r"CTCF|RAD21|SMC1A?|SMC3|STAG[12]",
    "polymerase": r"POLR2A[A-Z0-9]*|(?:RNA)?POL(?:2|II)|RNAPII",
    "histone": r"H(?:2A|2B|3|4)K\d+(?:me[123]|ac|ub)|H2AF?\.?Z",
    "accessibility": r"DNase|ATAC|FAIRE",
    "rna": r"RNA(?:-?seq)?|CAGE|[GP]RO-?seq",
    "tf": _TFS,
}
_WHOLE_WORDS = {
    group: re.compile(rf"(?<![A-Za-z0-9])(?:{pattern})(?=(?:seq)?(?![A-Za-z0-9]))", re.IGNORECASE)
    for group, pattern in _PATTERNS.items()
}
_REMEMBERED_NAMES = 4096


def recognise(text: str) -> tuple[str, Group] | None:
    """The first well-known assay or target named in the text, as written there, and its group."""
    matches = {group: pattern.search(text) for group, pattern in _WHOLE_WORDS.items()}
    found = [(match, group) for group, match in matches.items() if match]
    if not found:
        return None
    first, group = min(found, key=lambda pair: pair[0].start())
    return first[0], group


@lru_cache(_REMEMBERED_NAMES)
def guess_group(track: str) -> Group:
    """The group that a track's name tells, or `other`."""
    found = recognise(track)
    return "other" if found is None else found[1]


def group_of(spec: StudyFile, track: str) -> Group:
    """The study's own choice for that name in any case, or else the guess."""
    beside = [name for line in spec.cell_lines.values() if track in line.tracks for name in line.tracks]
    chosen = counterpart(track, beside, spec.groups)
    return spec.groups[chosen] if chosen else guess_group(track)


def ordered_tracks(spec: StudyFile, cell: str) -> list[str]:
    """By group and then name, so that the order in the study file changes no result."""
    return sorted(spec.cell_lines[cell].tracks, key=lambda track: (GROUPS.index(group_of(spec, track)), track))
