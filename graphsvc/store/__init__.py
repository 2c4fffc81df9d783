"""Reading from and writing to Neo4j. The statements themselves are in cypher/."""
