"""A quick build of the planted study, and its numbers."""

from loopscope.core import api

QUICK = api.Plan(subsets=["all", "tf"], algorithms=["xgboost"], importance=False)


def numbers(study):
    return api.metrics(study).drop(columns="seconds")
