"""The button that gets the assembly's genome and genes from UCSC."""

from dataclasses import replace

from ....core.errors import InputError
from ....core.study.downloads import fetch, wanted
from ....core.study.entries import with_ucsc_files
from ....core.study.sources import locate
from ....core.study.ucsc import UCSC_FILES, UcscFile
from ...edits import Form
from ...jobs import Job
from ...session import Session
from .saving import keep, save_study


def _completed(form: Form) -> Form:
    return replace(form, entries=tuple(with_ucsc_files(form.entries, form.assembly)))


def _named_in(form: Form) -> list[UcscFile]:
    named = [(UCSC_FILES.get(entry.file), entry.role) for entry in form.entries]
    return [file for file, role in named if file and file.role == role]


def button_label(session: Session, form: Form) -> str:
    """What a press would get, with its size; empty where there is nothing to get."""
    named, files = _named_in(form), _named_in(_completed(form))
    absent = [file for file in files if not locate(file.url, session.path.parent).is_file()]
    may_be_coming = any(job.active for job in session.jobs)
    offered = [file for file in files if file not in named or (file in absent and not may_be_coming)]
    if not offered:
        return ""
    size = f"about {sum(file.megabytes for file in absent):,} MB" if absent else "already downloaded"
    return f"Get the {offered[0].assembly} {' and '.join(file.role for file in offered)} from UCSC ({size})"


def get_from_ucsc(session: Session, form: Form) -> Form:
    """Starts the download, and returns the form with the files in it. It is saved unless it is incomplete."""
    form, folder = _completed(form), session.path.parent
    urls = [file.url for file in _named_in(form)]
    try:
        save_study(session, form)  # its check begins with the download
    except InputError:
        session.lanes.asked.add(
            Job("Getting files from UCSC", lambda job, _: fetch(wanted(urls, folder, {}), job.report))
        )
        keep(session, form)
    session.edits.uploaded = tuple(urls)
    return form
