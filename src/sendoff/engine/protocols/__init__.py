"""One package for each protocol that the pipeline can speak."""
