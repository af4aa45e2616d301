"""Makes or edits the study, without a terminal."""

from ...view import Page
from .callbacks import register
from .files import files
from .report import report

__all__ = ["PAGE", "register"]

PAGE = Page("/data", "Data", [files, report], needs_loops=False)
