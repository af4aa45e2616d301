"""The Data page's form, and its unsaved state, which the server keeps so that no reload or click can lose it."""

import threading
from dataclasses import dataclass, field

from ..core.study.entries import Entry


@dataclass(frozen=True)
class Form:
    """A study as the Data page shows it."""

    entries: tuple[Entry, ...]
    assembly: str | None  # empty for a file of chromosome sizes; None until it is chosen
    name: str


@dataclass
class Edits:
    """What was changed on the page and is not yet in the study file."""

    unsaved: Form | None = None
    begun_on: str = ""  # the study file's text when they began
    last_saved: Form | None = None  # the news of an edit can arrive after the save that it went into
    refused: Form | None = None  # why it could not be saved is shown until it changes
    uploaded: tuple[str, ...] = ()  # the last upload's files, which head the table until it is saved
    lock: threading.RLock = field(default_factory=threading.RLock)
