"""The estimators, each behind `base.Estimator`."""
