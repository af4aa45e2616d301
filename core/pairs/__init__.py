"""From loops and peaks to sites, candidate pairs and the balanced sample."""
