"""Splits, cross-validation, metrics and their uncertainty, for any kind of row."""
