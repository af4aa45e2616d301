"""Gene expression from chromatin marks (Dong et al. 2012), joined to loops."""
