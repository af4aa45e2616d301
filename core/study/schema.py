"""The sections of the study file: their keys, their defaults and their validation."""

import difflib
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, model_validator

from ..errors import InputError
from ..learning.algorithms.registry import check_settings
from .names import spelling_in

Group = Literal["architectural", "tf", "histone", "accessibility", "polymerase", "rna", "other"]
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]
Source = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]+$")]  # a path, a URL or an ENCODE accession

LARGEST_SCALE = 1000  # no spike-in measures a larger ratio


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """The section, or an `InputError` that names the faulty key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(explain(error)) from error

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str | list) and "file" in cls.model_fields:
            return {"file": value}
        known = [*cls.model_fields, *(info.context or {}).get(cls, ())]
        for key in value if isinstance(value, dict) else ():
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                hint = f"Did you mean {close[0]!r}?" if close else f"Known keys: {', '.join(known)}."
                raise ValueError(f"unknown key {key!r}. {hint}")
        return value


class WithFiles(_Section):
    """A section that also takes the keys of input kinds. The validation's context lists those by class."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Source]

    def file(self, key: str) -> str | None:
        """The source under an input kind's key."""
        return self.__pydantic_extra__.get(key)


class LoopFile(_Section):
    """A loop file, and how to read and filter it."""

    file: Source
    liftover: Source | None = None
    min_count: float | None = None
    max_fdr: float | None = Field(default=None, ge=0, le=1)
    strength_column: str | int | None = None
    fdr_column: str | int | None = None
    sheet: str | None = None
    anchor_columns: tuple[str | int, ...] | None = None


class PairFile(_Section):
    """A file of read pairs."""

    file: Source
    liftover: Source | None = None


class Calling(_Section):
    """How loops are called from a cell line's read pairs."""

    max_fdr: float = Field(default=0.05, gt=0, le=1)
    peaks: Source | None = None  # a track's name or a peak file; without it the pairs are clustered


class TrackFiles(_Section):
    """The files of one track."""

    file: Annotated[list[Source], BeforeValidator(_listed), Field(min_length=1)]
    combine: Literal["replicates", "strands"] | None = None
    scale: float | None = Field(default=None, ge=1 / LARGEST_SCALE, le=LARGEST_SCALE)  # its amount, by a spike-in


class CellLine(WithFiles):
    """One sample's inputs."""

    loops: Annotated[list[LoopFile], BeforeValidator(_listed)] = []
    pairs: Annotated[list[PairFile], BeforeValidator(_listed)] = []
    calling: Calling = Calling()
    combine: Literal["overlap", "union"] = "overlap"
    sites: Source | None = None
    tracks: dict[Name, TrackFiles] = {}
    independent_loops: dict[Name, LoopFile] = {}
    expression_column: str | None = None

    @property
    def has_loops(self) -> bool:
        """Whether it has observed loops, from loop files or called from read pairs."""
        return bool(self.loops or self.pairs)

    @property
    def calls_loops(self) -> bool:
        """Whether its loops are called from its read pairs. Beside a loop file, those are only shown."""
        return bool(self.pairs and not self.loops)

    @model_validator(mode="after")
    def _peaks_as_the_track_is_spelt(self) -> Self:
        track = spelling_in(self.tracks, self.calling.peaks) if self.calling.peaks else None
        return self.model_copy(update={"calling": self.calling.model_copy(update={"peaks": track})}) if track else self

    @model_validator(mode="after")
    def _has_something_to_show(self) -> Self:
        if not (self.tracks or self.pairs):
            raise ValueError("it needs `tracks`, with at least one file, or `pairs`")
        return self

    @model_validator(mode="after")
    def _sites_as_the_track_is_spelt(self) -> Self:
        track = spelling_in(self.tracks, self.sites) if self.sites else None
        return self.model_copy(update={"sites": track}) if track else self


class Expression(_Section):
    """The table of expression levels."""

    file: Source
    class_column: str | None = None


class Settings(_Section):
    """What decides the candidates, the balanced sample and the windows of sequence."""

    min_span: int = Field(default=10_000, ge=500)
    max_span: int = Field(default=1_000_000, le=100_000_000)
    max_loops: int = Field(default=6000, ge=20)
    max_windows: int = Field(default=3000, ge=50)
    seed: int = Field(default=0, ge=0, lt=2**31)
    check_assembly: bool = True

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max_span <= self.min_span:
            raise ValueError("max_span must be above min_span")
        return self


class StudyFile(WithFiles):
    """The top level."""

    name: Name = "Study"
    description: str = ""
    simulated: bool = False
    assembly: Source
    expression: Expression | None = None
    settings: Settings = Settings()
    algorithms: dict[str, dict[str, bool | int | float | str | list[int]]] = {}
    groups: dict[Name, Group] = {}
    cell_lines: dict[Name, CellLine] = Field(min_length=1)
    checksums: dict[str, Annotated[str, Field(pattern=r"^(md5:[0-9a-f]{32}|sha256:[0-9a-f]{64})$")]] = {}

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name, settings in self.algorithms.items():
            check_settings(name, settings)
        for name in self.groups:
            if not any(spelling_in(line.tracks, name) for line in self.cell_lines.values()):
                raise ValueError(f"groups.{name} names no track of any cell line")
        return self


def explain(error: ValidationError) -> str:
    """The first few faults, each after its key."""
    return "; ".join(
        f"{'.'.join(map(str, each['loc'])) or 'top level'}: {re.sub('^Value error, ', '', each['msg'])}"
        for each in error.errors()[:5]
    )
