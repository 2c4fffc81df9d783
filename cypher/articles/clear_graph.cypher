// Remove an article's sentences and semantic graph, before they are written again. Parameters: key.
MATCH (:Article {key: $key})-[:HAS_SENTENCE|HAS_NODE]->(part)
DETACH DELETE part
