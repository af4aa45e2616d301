"""Times one cell line's `GenomeModel`, its inputs already built: `genome_step.py STUDY CELL current|release`.

It runs in a process of its own, so that `loopscope` can be either version.
"""

import json
import sys
import time

from sklearn.metrics import average_precision_score

from loopscope.core import api

if __name__ == "__main__":
    folder, cell, version = sys.argv[1:]
    study = api.Study(folder)
    if version == "release":
        from loopscope.core.prediction.tasks import default_prediction

        needs, path = study.needs, study.result_path
    else:
        from loopscope.core.analyses.prediction.tasks import default_prediction

        needs, path = study.results.keys.needs, study.results.path
    prediction = default_prediction(study, cell)
    for task in (prediction, prediction.model):
        path(task).unlink(missing_ok=True)
    for task in needs(prediction.model):
        study.run(task)
    started = time.perf_counter()
    study.run(prediction.model)
    seconds = time.perf_counter() - started
    pairs = api.predict(study, cell)
    print(json.dumps({"seconds": seconds, "precision": average_precision_score(pairs["label"], pairs["score"])}))
