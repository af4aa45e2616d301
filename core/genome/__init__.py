"""Assemblies, intervals, loci and windows."""
