"""Between the form and the study file: what the form starts from, what is unsaved, and saving."""

from collections.abc import Sequence
from dataclasses import replace

from ....core import steps
from ....core.errors import InputError
from ....core.io.chrom_sizes import NAMED
from ....core.io.files import write_text
from ....core.io.text import read_text
from ....core.study.drafting import read_draft, study_text, with_sites
from ....core.study.entries import CHAIN, LIFTABLE, SIZES, UNUSED, Entry
from ....core.study.guessing import guess_assembly, guess_entries, list_files, may_be_data
from ....core.study.sources import is_remote, locate
from ....core.study.ucsc import UCSC_FILES
from ...edits import Form
from ...jobs import Job, Lane
from ...session import Session
from ...view import View

_FIRST_NAME = "My study"


def saved_text(session: Session) -> str:
    """The study file's text, or nothing."""
    return read_text(session.path) if session.path.exists() else ""


def saved_form(session: Session) -> Form:
    """The study file as a form."""
    entries, assembly, name = read_draft(saved_text(session))
    return Form(tuple(entries), NAMED.get(assembly.lower(), "") if assembly else None, name or "Study")


def guessed(session: Session, files: Sequence[str], known: Sequence[Entry]) -> list[Entry]:
    """What those of the files seem to be that lie in the served folder and are not listed yet."""
    folder, listed = session.path.parent, {entry.file for entry in known}
    new = [file for file in files if file not in listed and (folder / file).resolve().is_relative_to(session.root)]
    return guess_entries(folder, new, known)


def suggested_assembly(entries: Sequence[Entry]) -> str | None:
    """As a form holds it."""
    return guess_assembly(entries) or ("" if any(entry.role == SIZES for entry in entries) else None)


def current_form(session: Session) -> Form:
    """The unsaved form or else the saved one, followed by the folder's other files."""
    form = session.edits.unsaved or saved_form(session)
    elsewhere = (
        set(session.study.sources) - {e.file for e in saved_form(session).entries} if session.has_study() else ()
    )
    files = [file for file in list_files(session.path.parent) if may_be_data(file) and file not in elsewhere]
    others = guessed(session, files, form.entries)
    if form.entries:
        return replace(form, entries=(*form.entries, *(replace(entry, role=UNUSED) for entry in others)))
    name = form.name if session.path.exists() or session.edits.unsaved else _FIRST_NAME
    return Form(tuple(others), suggested_assembly(others) if form.assembly is None else form.assembly, name)


def _text(form: Form, existing: str) -> str:
    ignored = (UNUSED, SIZES) if form.assembly else (UNUSED,)
    return study_text([e for e in form.entries if e.role not in ignored], form.assembly or "", form.name, existing)


def _is_saved(session: Session, form: Form) -> bool:
    existing = saved_text(session)
    try:
        return _text(form, existing) == _text(saved_form(session), existing)
    except InputError:
        return False


def keep(session: Session, form: Form) -> None:
    """Notes the form as it now stands."""
    edits = session.edits
    with edits.lock:
        if session.read_only or form == edits.last_saved:
            return
        if not edits.unsaved:
            edits.begun_on = saved_text(session)
        edits.unsaved, edits.last_saved = None if _is_saved(session, form) else form, None


def _check(session: Session) -> None:
    session.refresh()
    session.lanes.background.cancel_all()
    session.findings = []

    def check(job: Job, lane: Lane) -> None:
        steps.with_files(session.path, job.report)  # here, since a worker cannot report its progress
        session.refresh()
        session.findings = lane.call(job, steps.check, session.path)

    session.lanes.asked.add(Job("Checking the files", check))


def _require_served(session: Session, form: Form) -> None:
    """A file new to the study must lie in the served folder, or be one of UCSC's."""
    used = [entry for entry in form.entries if entry.role != UNUSED]
    chains = {entry.file for entry in used if entry.role == CHAIN}
    for entry in used:
        if entry.role in LIFTABLE and entry.liftover and entry.liftover not in chains:
            raise InputError(f"{entry.file} is lifted over with {entry.liftover}, which is not used as a {CHAIN}.")
    known = {entry.file for entry in saved_form(session).entries} | set(UCSC_FILES)
    for file in (entry.file for entry in used if entry.file not in known):
        if is_remote(file) or not session.inside(locate(file, session.path.parent)).is_file():
            raise InputError(f"{file} is not a file in the served folder.")


def save_study(session: Session, form: Form) -> None:
    """Writes the study file and queues its check."""
    if session.read_only:
        raise InputError("This dashboard is read-only.")
    with session.edits.lock:
        session.edits.refused = form
        _require_served(session, form)
        write_text(session.path, _text(form, saved_text(session)))
        session.edits.unsaved, session.edits.refused, session.edits.last_saved = None, None, form
        session.edits.uploaded = ()
    _check(session)


def save_edits(session: Session, form: Form | None) -> None:
    """Saves the form if it differs from the study file."""
    if form and not _is_saved(session, form):
        save_study(session, form)


def use_sites(view: View, cell: str, track: str) -> None:
    """Makes a track the cell line's anchor sites, and checks again."""
    session = view.session
    if session.edits.unsaved:
        raise InputError("Save or discard your changes first.")
    write_text(session.path, with_sites(saved_text(session), cell, track))
    _check(session)
