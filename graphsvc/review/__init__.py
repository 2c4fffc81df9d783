"""A user's corrections, which are kept as a log and applied to whatever a model finds, and checks by coders."""
