// Delete articles with all that belongs to them, and give the entities and outlets that they touched. Parameters: keys.
MATCH (a:Article) WHERE a.key IN $keys
SET a.sketch = null  // takes the lock
WITH a, COLLECT {
  MATCH (a)-[:HAS_NODE]->()-[:REFERS_TO]->(other) RETURN other
  UNION MATCH (a)-[:FROM]->(other) RETURN other
  UNION MATCH (other:Entity)-[:STANCE {article: a.key}]-() RETURN other
} AS touched
CALL (a) { MATCH ()-[s:STANCE {article: a.key}]->() DELETE s }
CALL (a) { MATCH (a)-[:HAS_SENTENCE|HAS_NODE|HAS_LOCAL|LEANS]->(part) DETACH DELETE part }
DETACH DELETE a
WITH touched UNWIND touched AS other
RETURN collect(DISTINCT elementId(other)) AS touched
