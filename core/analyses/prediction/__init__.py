"""Loops among all candidate pairs of a genome, at their real prevalence."""
