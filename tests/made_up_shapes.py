"""Tables in DNAshape's layout with made-up values, which agree on both strands as the real ones do."""

from itertools import product

import numpy as np

PENTAMERS = ["".join(letters) for letters in product("ACGT", repeat=5)]
LAYOUTS = {"HelT": "NA;{};{};NA", "MGW": "NA;NA;{};NA;NA", "ProT": "NA;NA;{};NA;NA", "Roll": "NA;{};{};NA"}


def other_strand(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def write_shapes(folder):
    rng = np.random.default_rng(0)
    for shape, layout in LAYOUTS.items():
        values = {}
        for pentamer in PENTAMERS:
            if pentamer not in values:
                values[pentamer] = rng.uniform(-9, 9, layout.count("{}")).round(2)
                values[other_strand(pentamer)] = values[pentamer][::-1]
        text = "".join(f">{pentamer}\n{layout.format(*values[pentamer])}\n" for pentamer in PENTAMERS)
        (folder / f"all_fivemers.{shape}").write_text(text)
    return folder
