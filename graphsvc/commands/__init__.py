"""The command line: thin shells over the Python calls of the same name."""
