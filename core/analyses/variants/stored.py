"""Rankings of variants, kept in the study.

They are the user's own, like saved subsets: no build makes them and `clean` leaves them. Each holds its variants, so
it can be made again when the file is gone, or came through a pipe.
"""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, NotRequired, TypedDict

import pandas as pd

from ...engine.parts import Part, Reported
from ...engine.task import AnyTask
from ...errors import InputError
from ...io.files import require_regular
from ...io.report import Report
from ...study.inputs.annotations import GENES
from ...study.inputs.genome import GENOME
from ...study.study import Study
from ..prediction.tasks import default_prediction
from ..sequence.network import BindingNet
from .ranking import of_interest

RANKINGS = "rankings"  # the folder, in the store
VERSION = 1  # raise it when the same model gives a variant other numbers or genes
_FILE_DIGITS, _CELL_DIGITS = 12, 6  # of the two hashes in a key

Standing = Literal["current", "earlier method", "other inputs"]


class Ranked(NamedTuple):
    """The `table` that `rank_variants` made of a file's `variants`. `earlier`: by an earlier method's model."""

    cell: str
    variants: pd.DataFrame
    report: Report
    table: pd.DataFrame
    earlier: bool
    network_track: str = ""  # whose output gave the network's allele scores, if there are any


class Sources(TypedDict):
    """The two halves of the keys of all that decides a ranking, apart from its variants."""

    inputs: list[str]
    methods: list[str]


class About(TypedDict):
    """What a list of rankings tells of one."""

    cell: str
    chromosomes: dict[str, int]  # the lengths of those that the variants lie on
    made: str  # in ISO 8601
    statuses: dict[str, int]  # the number of variants with each
    sources: Sources
    network_track: NotRequired[str]


def _sources(study: Study, cell: str, network_track: str) -> Sources:
    """A ranking without the network's scores stays current when the network is built."""
    tasks: list[AnyTask | None] = [default_prediction(study, cell), GENES.task(study.spec), GENOME.task(study.spec)]
    if network_track:
        tasks.append(BindingNet(cell))
    keys = [study.results.keys.of(task) for task in tasks if task]
    return Sources(inputs=[key.subject for key in keys], methods=[str(VERSION), *(key.method for key in keys)])


def _digest(text: str, digits: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def _key(of_file: str, cell: str) -> str:
    return f"{of_file}-{_digest(cell, _CELL_DIGITS)}"


class StoredRanking(Reported):
    """The ranking of one file's variants in one cell line. Its `report` names the file."""

    about = Part[About]()
    table = Part[pd.DataFrame]()
    listed = Part[pd.DataFrame]()  # its rows `of_interest`: of a whole genome's variants, one in hundreds
    variants = Part[pd.DataFrame](keep=False)  # as they were read

    @property
    def key(self) -> str:
        """What an address calls it."""
        return self.path.stem

    def key_in(self, cell: str) -> str:
        """The key of the same file's ranking in this cell line."""
        return _key(self.key.partition("-")[0], cell)

    @property
    def cell(self) -> str:
        """The cell line whose loops were predicted."""
        return self.about["cell"]

    @property
    def network_track(self) -> str:
        """The track for which the network scored the alleles; empty if it did not."""
        return self.about.get("network_track", "")

    def variants_for(self, study: Study) -> pd.DataFrame:
        """Its variants, if the study is still on the assembly that they were read for."""
        if not self.about["chromosomes"].items() <= study.assembly.sizes.items():
            raise InputError(
                f"The variants of {self.report.file} are on another assembly than {study.assembly.name}, which the "
                "study has now. Rank a file that is made for it."
            )
        return self.variants

    def standing(self, study: Study) -> Standing:
        """Whether ranking the variants today would give the same, and if not, what has changed."""
        try:
            today = _sources(study, self.cell, self.network_track)
        except InputError:  # its cell line, or that line's peaks, have left the study
            return "other inputs"
        then = self.about["sources"]
        if then["inputs"] != today["inputs"]:
            return "other inputs"
        return "current" if then["methods"] == today["methods"] else "earlier method"


def ranking_key(cell: str, file: Path) -> str:
    """The same file in the same cell line has the same key, so ranking it again replaces what is stored."""
    require_regular(file)
    try:
        with file.open("rb") as raw:
            content = hashlib.file_digest(raw, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    return _key(_digest(f"{content} {file.name!r}", _FILE_DIGITS), cell)


def _folder(study: Study) -> Path:
    return study.store.root / RANKINGS


def save_ranking(study: Study, key: str, ranked: Ranked) -> None:
    """Stores it in the place of any with this key."""
    sources = _sources(study, ranked.cell, ranked.network_track)
    if ranked.earlier:
        sources["methods"] = []
    statuses = {str(status): int(count) for status, count in ranked.table["status"].value_counts(sort=False).items()}
    chroms = set(ranked.variants["chrom"].unique())
    about = About(
        cell=ranked.cell,
        chromosomes={chrom: size for chrom, size in study.assembly.sizes.items() if chrom in chroms},
        made=datetime.now().astimezone().isoformat(),
        statuses=statuses,
        sources=sources,
        network_track=ranked.network_track,
    )
    parts = [
        StoredRanking.about(about),
        StoredRanking.report(ranked.report),
        StoredRanking.table(ranked.table),
        StoredRanking.listed(of_interest(ranked.table)),
        StoredRanking.variants(ranked.variants),
    ]
    with study.store.lock(RANKINGS):
        study.store.save(_folder(study) / f"{key}.zip", parts)


def stored_rankings(study: Study) -> dict[str, StoredRanking]:
    """By key, the latest first. A damaged one is reported and left out."""
    archives = (study.store.load(path, "rank its variants again") for path in _folder(study).glob("*.zip"))
    rankings = [StoredRanking(archive) for archive in archives if archive]
    rankings.sort(key=lambda ranking: datetime.fromisoformat(ranking.about["made"]), reverse=True)
    return {ranking.key: ranking for ranking in rankings}


def stored_ranking(study: Study, key: str) -> StoredRanking:
    """One of them, or an `InputError`."""
    rankings = stored_rankings(study)
    if key not in rankings:
        raise InputError("This study has no such ranking. It may have been removed.")
    return rankings[key]


def remove_ranking(study: Study, key: str) -> None:
    """Deletes it for good."""
    study.store.remove(stored_ranking(study, key).path)
