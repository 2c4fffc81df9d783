// How many sentences each predicted article has. Parameters: collections.
MATCH (a:Article) WHERE a.collection IN $collections AND a.prediction IS NOT NULL
RETURN a.key AS key, COUNT { (a)-[:HAS_SENTENCE]->() } AS sentences ORDER BY key
