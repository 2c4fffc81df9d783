// Store an article with its sentences and semantic graph.
// Parameters: key, properties, outlet, sentences, entities, linked (indexes into entities), predicates.
MATCH (a:Article {key: $key})
SET a += $properties
FOREACH (name IN CASE WHEN $outlet IS NULL OR EXISTS { (a)-[:FROM]->() } THEN [] ELSE [$outlet] END |
  MERGE (o:Outlet {name: name}) CREATE (a)-[:FROM]->(o))
FOREACH (row IN $sentences | CREATE (a)-[:HAS_SENTENCE]->(s:Sentence) SET s = row)
WITH a
CALL (a) {
  UNWIND $entities AS row
  CREATE (a)-[:HAS_NODE]->(n:EntityNode) SET n = row
  RETURN collect(n) AS nodes
}
CALL (nodes) {
  UNWIND $linked AS i
  WITH nodes[i] AS n, $entities[i].entity AS id
  MATCH (e:Entity {id: id})
  CREATE (n)-[:REFERS_TO]->(e)
}
UNWIND $predicates AS row
CREATE (a)-[:HAS_NODE]->(p:PredicateNode) SET p = row.properties
FOREACH (n IN [i IN row.subjects | nodes[i]] | CREATE (n)-[:SUBJECT_OF]->(p))
FOREACH (n IN [i IN row.objects | nodes[i]] | CREATE (p)-[:HAS_OBJECT]->(n))
