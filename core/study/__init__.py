"""The study file, its inputs, and the open study."""
