// Lock an article, and give its sentences, stances and links as they stand. Parameters: key.
MATCH (a:Article {key: $key})
SET a.key = a.key
RETURN COLLECT { MATCH (a)-[:HAS_SENTENCE]->(s) RETURN [s.start, s.end, s.text] ORDER BY s.index } AS sentences,
  COLLECT { MATCH (x)-[s:STANCE {article: $key}]->(y) RETURN [x.id, y.id, properties(s), elementId(s)] } AS stances,
  COLLECT {
    MATCH (a)-[:HAS_NODE]->(n:EntityNode)-[:REFERS_TO]->(e) RETURN [elementId(n), n.entity, e.id, n.type]
  } AS links
