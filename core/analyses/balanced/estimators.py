"""An algorithm as a study has set it."""

from ...learning.algorithms.base import Algorithm, Settings
from ...learning.algorithms.registry import ALGORITHMS
from ...study.study import Study


def settings_for(study: Study, algorithm: str, paper_cell: str = "") -> Settings:
    """The defaults, then the paper's own for `paper_cell`, then the study's."""
    known = ALGORITHMS[algorithm]
    return {**known.defaults, **known.paper_settings.get(paper_cell, {}), **study.spec.algorithms.get(algorithm, {})}


def estimator_for(study: Study, algorithm: str, paper_cell: str = "") -> Algorithm:
    """Not yet fitted, with the study's settings, seed and threads."""
    return ALGORITHMS[algorithm](settings_for(study, algorithm, paper_cell), study.settings.seed, study.threads)
