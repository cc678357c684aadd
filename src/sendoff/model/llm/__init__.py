"""Language models: how a person sets them up, what is asked of one, its answer, and what that used."""
