"""Tables 1 to 4 of Vanhaeren et al. 2020, as published. They are shown for comparison and used for nothing else."""

from typing import NamedTuple

SOURCE = "Vanhaeren et al. 2020"
METRICS = ("accuracy", "precision", "recall", "f1")
ALGORITHMS = ("dt", "rf", "xgboost", "svm", "mlp", "ann")
DROPOUT_ACCURACY = {"K562": 0.79}  # of the network with dropout on all tracks, from the text of their methods


class PublishedTable(NamedTuple):
    """One of the paper's tables."""

    number: int
    rows: tuple[tuple[float, float, float, float], ...]  # ALGORITHMS × METRICS


TABLES = {
    ("K562", "all"): PublishedTable(1, (
        (0.8698, 0.8707, 0.8699, 0.8698), (0.8424, 0.8469, 0.8425, 0.8419), (0.9634, 0.9638, 0.9635, 0.9635),
        (0.8219, 0.8224, 0.8219, 0.8218), (0.8226, 0.8231, 0.8227, 0.8226), (0.7930, 0.7944, 0.7930, 0.7928),
    )),
    ("GM12878", "all"): PublishedTable(2, (
        (0.8313, 0.8314, 0.8313, 0.8313), (0.8262, 0.8284, 0.8263, 0.8261), (0.9474, 0.9485, 0.9475, 0.9474),
        (0.8087, 0.8088, 0.8088, 0.8087), (0.8322, 0.8328, 0.8323, 0.8322), (0.8064, 0.8065, 0.8065, 0.8065),
    )),
    ("K562", "transcription"): PublishedTable(3, (
        (0.8257, 0.8259, 0.8257, 0.8257), (0.7846, 0.7877, 0.7846, 0.7840), (0.9467, 0.9469, 0.9467, 0.9467),
        (0.7264, 0.7264, 0.7237, 0.7228), (0.7168, 0.7202, 0.7169, 0.7157), (0.6872, 0.6873, 0.6872, 0.6871),
    )),
    ("GM12878", "transcription"): PublishedTable(4, (
        (0.6806, 0.6817, 0.6806, 0.6805), (0.7626, 0.7648, 0.7627, 0.7624), (0.8327, 0.8334, 0.8327, 0.8327),
        (0.7046, 0.7068, 0.7046, 0.7042), (0.7018, 0.7061, 0.7018, 0.7008), (0.6608, 0.6613, 0.6608, 0.6608),
    )),
}  # fmt: skip
