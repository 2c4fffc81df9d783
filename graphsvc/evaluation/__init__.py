"""The calls behind `graphsvc evaluate`."""
