"""The study file: its keys, their defaults and their validation."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ..errors import InputError
from ..io.text import read_text
from ..learning.algorithms.registry import check_settings

STUDY_FILE = "study.toml"

Group = Literal["architectural", "tf", "histone", "accessibility", "polymerase", "rna", "other"]
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]
Source = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]+$")]  # a path, a URL or an ENCODE accession


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(explain(error)) from error

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if isinstance(value, str | list) and "file" in cls.model_fields:
            return {"file": value}
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, 1)
                hint = f"Did you mean {close[0]!r}?" if close else f"Known keys: {', '.join(cls.model_fields)}."
                raise ValueError(f"unknown key {key!r}. {hint}")
        return value


class LoopFile(_Section):
    file: Source
    liftover: Source | None = None
    min_count: float | None = None
    max_fdr: float | None = Field(default=None, ge=0, le=1)
    strength_column: str | int | None = None
    fdr_column: str | int | None = None
    sheet: str | None = None


class TrackFiles(_Section):
    file: Annotated[list[Source], BeforeValidator(_listed), Field(min_length=1)]
    combine: Literal["replicates", "strands"] | None = None


class CellLine(_Section):
    loops: Annotated[list[LoopFile], BeforeValidator(_listed)] = []
    combine: Literal["overlap", "union"] = "overlap"
    sites: Source | None = None
    tracks: dict[Name, TrackFiles] = Field(min_length=1)
    contacts: Source | None = None
    independent_loops: dict[Name, LoopFile] = {}
    expression_column: str | None = None


class Expression(_Section):
    file: Source
    class_column: str | None = None


class Settings(_Section):
    min_span: int = Field(default=10_000, ge=500)
    max_span: int = Field(default=1_000_000, le=100_000_000)
    max_loops: int = Field(default=6000, ge=20)
    seed: int = Field(default=0, ge=0, lt=2**31)
    check_assembly: bool = True

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max_span <= self.min_span:
            raise ValueError("max_span must be above min_span")
        return self


class StudyFile(_Section):
    name: Name = "Study"
    description: str = ""
    simulated: bool = False
    assembly: Source
    genes: Source | None = None
    blacklist: Source | None = None
    motifs: Source | None = None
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
            if not any(name in line.tracks for line in self.cell_lines.values()):
                raise ValueError(f"groups.{name} names no track of any cell line")
        return self

    def sources(self) -> list[str]:
        """Every input file but the assembly, once."""
        found = [self.genes, self.blacklist, self.motifs, self.expression.file if self.expression else None]
        for line in self.cell_lines.values():
            for loops in (*line.loops, *line.independent_loops.values()):
                found += [loops.file, loops.liftover]
            found += [file for track in line.tracks.values() for file in track.file]
            found += [line.contacts, None if line.sites in line.tracks else line.sites]
        return list(dict.fromkeys(source for source in found if source))


def explain(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, each['loc'])) or 'top level'}: {re.sub('^Value error, ', '', each['msg'])}"
        for each in error.errors()[:5]
    )


def parse_study(text: str, name: str = STUDY_FILE) -> StudyFile:
    try:
        return StudyFile.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise InputError(f"{name}: {explain(error)}") from error


def study_path(path: str | Path) -> Path:
    """A study is named by its file or by its folder."""
    path = Path(path).absolute()
    return path / STUDY_FILE if path.is_dir() else path


def read_study(path: Path) -> StudyFile:
    if not path.is_file():
        raise InputError(f"There is no study at {path}. Make one with `loopscope init` or `loopscope example`.")
    return parse_study(read_text(path), path.name)
