// The share of mentions of named entities whose entity each graph knows.
// $collections: a list of collections
MATCH (a:Article)-[:HAS_NODE]->(n:EntityNode) WHERE a.collection IN $collections AND NOT n.type IN ['topic', 'phrase']
WITH n.entity AS id, sum(size(n.starts)) AS mentions
OPTIONAL MATCH (e:Entity {id: id})
WITH collect([e, mentions]) AS rows, sum(mentions) AS total
MATCH (g:Graph)
CALL (g, rows) {
  UNWIND rows AS row
  WITH row[0] AS e, row[1] AS mentions
  WHERE EXISTS { (e)-[:FACT {graph: g.name}]-() } OR EXISTS { (e)<-[:MAY_NAME]-(:Term {graph: g.name}) }
  RETURN sum(mentions) AS covered
}
RETURN g.name AS graph, covered, total AS mentions, CASE total WHEN 0 THEN null ELSE round(100.0 * covered / total, 1) END AS percent
ORDER BY covered DESC
