"""Locus figures without a browser: for `loopscope plot` and for notebooks."""
