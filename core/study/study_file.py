"""Reads the study file."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from ..errors import InputError
from ..io.text import read_text
from .inputs.registry import CELL_LINE_KINDS, SHARED_KINDS
from .location import STUDY_FILE
from .schema import CellLine, StudyFile, explain


def parse_study(text: str, name: str = STUDY_FILE) -> StudyFile:
    """The validated study, or an `InputError` that names the key."""
    keys = {
        section: [kind.key for kind in kinds if kind.key not in section.model_fields]
        for section, kinds in ((StudyFile, SHARED_KINDS), (CellLine, CELL_LINE_KINDS))
    }
    try:
        return StudyFile.model_validate(tomllib.loads(text), context=keys)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise InputError(f"{name}: {explain(error)}") from error


def read_study(path: Path) -> StudyFile:
    """`parse_study` of a file."""
    if not path.is_file():
        raise InputError(f"There is no study at {path}. Make one with `loopscope init` or `loopscope example`.")
    return parse_study(read_text(path), path.name)
