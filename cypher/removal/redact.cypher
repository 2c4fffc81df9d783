// Blank some sentences of an article and all that was found in them. Offsets and indexes stay as they are.
// Parameters: key, properties, sentences (indexes), nodes (indexes of the entity nodes that lose their names).
MATCH (a:Article {key: $key})
SET a += $properties
WITH a
CALL (a) {
  MATCH (a)-[:HAS_SENTENCE]->(s) WHERE s.index IN $sentences
  SET s.text = substring(a.text, s.start, s.end - s.start)
}
CALL (a) { MATCH (a)-[:HAS_NODE]->(p:PredicateNode) WHERE p.sentence IN $sentences SET p.text = '' }
CALL (a) {
  MATCH (a)-[:HAS_NODE]->(n:EntityNode) WHERE n.index IN $nodes
  SET n.name = '', n.type = 'phrase', n.entity = null, n.sentiment = null, n.main = null
  WITH n
  MATCH (n)-[link:REFERS_TO]->(e) DELETE link
  RETURN collect(elementId(e)) AS unlinked
}
CALL (a) {
  MATCH (source)-[s:STANCE {article: a.key}]->(target) WHERE s.sentence IN $sentences DELETE s
  RETURN collect(elementId(source)) + collect(elementId(target)) AS ends
}
CALL (a) { MATCH (a)-[:HAS_LOCAL]->(old) WHERE NOT EXISTS { (old)-[:STANCE]-() } DETACH DELETE old }
RETURN unlinked + ends AS touched
