// Find or create an article and hold its lock. Parameters: key, collection, id.
MERGE (a:Article {key: $key})
SET a.collection = $collection, a.id = $id
RETURN a.digest AS digest, a.prediction AS prediction, a.parsed AS parsed, a.labelled AS labelled,
  COUNT { (a)-[:HAS_SENTENCE]->() } AS sentences
