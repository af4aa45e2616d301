"""A package for each question that LoopScope answers. `registry` lists those that a build can add."""
