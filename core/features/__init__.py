"""What the models see: columns of binned tracks, and subsets of them."""
