"""What in the DNA makes a protein bind, and two sites loop."""

from ...view import Page
from .binding import by_features, by_track, controls, headline, kmers
from .explanation import explanation
from .filters import filters
from .loops import loops

PAGE = Page(
    "/sequence",
    "Sequence",
    [controls, headline, by_features, kmers, by_track, loops, filters, explanation],
    needs_loops=False,
    protocol="strict",
)
