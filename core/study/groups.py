"""Track groups, guessed from well-known names."""

import re
from typing import get_args

from .schema import Group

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


def recognise(text: str) -> tuple[str, Group] | None:
    """The first well-known assay or target named in the text, as written there, and its group."""
    found = [
        (match.start(), order, match[0], group)
        for order, (group, pattern) in enumerate(_PATTERNS.items())
        if (match := re.search(rf"(?<![A-Za-z0-9])(?:{pattern})(?=(?:seq)?(?![A-Za-z0-9]))", text, re.IGNORECASE))
    ]
    return min(found)[2:] if found else None


def guess_group(track: str) -> Group:
    return found[1] if (found := recognise(track)) else "other"
