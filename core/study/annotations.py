"""The files that all cell lines share: genes, blacklist and motifs."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..engine.result import Parts
from ..engine.task import File, Task
from ..io.genes import read_genes
from ..io.motifs import read_motifs
from ..io.peaks import read_regions
from .study import Study

Kind = Literal["genes", "blacklist", "motifs"]
KINDS: tuple[Kind, ...] = ("genes", "blacklist", "motifs")
_READERS = {"genes": read_genes, "blacklist": read_regions, "motifs": read_motifs}


@dataclass(frozen=True)
class Annotation(Task):
    """Parts: `rows` and `report`."""

    kind: Kind
    source: str

    def describe(self) -> str:
        return f"Reading the {self.kind}"

    def inputs(self, study: Study) -> Any:
        return [self.kind, File(self.source), study.assembly]

    def compute(self, study: Study) -> Parts:
        rows, report = _READERS[self.kind](study.existing(self.source), study.assembly)
        return [("rows", rows), ("report", asdict(report))]


def annotation(study: Study, kind: Kind) -> Annotation | None:
    return Annotation(kind, source) if (source := getattr(study.spec, kind)) else None
