"""The Neo4j server that graphsvc installs and runs for a user who has none."""
