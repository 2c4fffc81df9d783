"""The calls behind `graphsvc ingest`: a reader at one end, the store at the other."""
