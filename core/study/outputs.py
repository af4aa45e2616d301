"""The one check of every output: it must not replace a study's file, an input or a store."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..io.files import refuse_links
from .location import STUDY_FILE, study_path

_STORE_SUFFIX = ".loopscope"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` fails on a loop of links


def _is_same(path: Path, other: Path) -> bool:
    """Also through hard links, and where the file system ignores case."""
    try:
        return path.samefile(other)
    except OSError:
        return _real(path) == _real(other)


def _inputs_of(study: Path) -> list[Path]:
    """Empty for a file that is no study."""
    from .inputs.registry import sources
    from .sources import locate
    from .study_file import read_study

    with suppress(InputError, OSError):
        spec = read_study(study)
        return [locate(source, study.parent) for source in (*sources(spec), spec.assembly)]
    return []


def _refuse_store(path: Path, studies: Iterable[Path]) -> None:
    stores = [study.with_suffix(_STORE_SUFFIX) for study in studies]
    linked = [_real(part) for store in stores for part in (store, *store.glob("*"))]
    for folder in (_real(path), *_real(path).parents):
        if folder in linked or (folder.suffix == _STORE_SUFFIX and (folder / "format.json").exists()):
            raise InputError(f"{path} lies among a study's stored results. Write somewhere else.")


def check_output(path: Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuses a file or folder to write. `inputs` are what the command was given: files, or studies.

    A study that the command was not given is protected too, if the output lies in its folder.
    """
    given = [study_path(each) for each in inputs if each]
    studies = [each for each in given if each.suffix == ".toml" or each.with_suffix(_STORE_SUFFIX).is_dir()]
    around = {folder / STUDY_FILE for folder in (*path.absolute().parents, *_real(path).parents)}
    around = set(filter(os.path.isfile, around))
    protected = [*given, *(file for study in studies for file in _inputs_of(study))]
    if path.exists():  # making an input that a study still lacks is fine
        protected += [file for study in around for file in (study, *_inputs_of(study))]
    if any(_is_same(path, file) for file in protected):
        raise InputError(f"{path} is one of the inputs, or a study's own file. Write to another file.")
    _refuse_store(path, [*studies, *around])
    for study in studies:
        if path.absolute().is_relative_to(study.parent):
            refuse_links(path.absolute(), study.parent, "To write there, give the path that it leads to.")
