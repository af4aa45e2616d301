"""Wrapping a figure's text."""

import html

from loopscope.dashboard.figures.lettering import widest, wrapped
from loopscope.dashboard.figures.theme import plain


def test_wrapped_text_fits_keeps_its_letters_and_stays_text():
    name = "<b>R&D</b> clone " + "W" * 30
    lines = wrapped(plain(name), 80, 11).split("<br>")
    assert widest(lines, 11) <= 80 and not any("<" in line for line in lines)
    assert html.unescape("".join(lines)).replace(" ", "") == name.replace(" ", "")
