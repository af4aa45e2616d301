"""Where a study's file is. It imports no reader, so that commands that use no study start quickly."""

from pathlib import Path

STUDY_FILE = "study.toml"


def study_path(path: str | Path) -> Path:
    """A study is named by its file or by its folder."""
    path = Path(path).absolute()
    return path / STUDY_FILE if path.is_dir() else path
