"""The genome-wide models that are carried from some cell lines to another, each under a name."""

from ...study.study import Study
from .tasks import LoopModel, can_predict, default_prediction, training_lines


def carried_models(study: Study) -> dict[str, LoopModel]:
    """Each other line's model for each cell line, and that of all others together.

    The name has the target too, since a model uses only the tracks that it shares with its target.
    """
    names: dict[LoopModel, str] = {}
    for target in study.cells:
        others = training_lines(study, target)
        for sources in (*([other] for other in others), others):
            if sources and can_predict(study, target, sources):
                model = default_prediction(study, target, sources).model
                names.setdefault(model, f"{'+'.join(sources)}-for-{target}")
    return {name: model for model, name in names.items()}
