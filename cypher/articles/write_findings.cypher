// Replace an article's leaning and stances of one origin.
// Parameters: key, origin, model, properties (of the article), leaning, views (of its entity nodes), locals, stances.
MATCH (a:Article {key: $key})
SET a += $properties
WITH a
OPTIONAL MATCH (a)-[:FROM]->(outlet:Outlet)
CALL (a) { MATCH (a)-[:LEANS]->(old:Leaning {origin: $origin}) DETACH DELETE old }
CALL () { MATCH ()-[old:STANCE {article: $key}]->() WHERE old.origin = $origin DELETE old }
CALL (a) { MATCH (a)-[:HAS_LOCAL]->(old) WHERE NOT EXISTS { (old)-[:STANCE]-() } DETACH DELETE old }
CALL (a) {
  MATCH (a)-[:HAS_NODE]->(n:EntityNode) WHERE n.index < size($views) AND n.type <> 'phrase'
  SET n.sentiment = $views[n.index][0], n.main = $views[n.index][1]
}
FOREACH (row IN $leaning | CREATE (a)-[:LEANS]->(l:Leaning) SET l = row, l.origin = $origin, l.model = $model)
FOREACH (row IN $locals |
  MERGE (l:Local {id: row.id}) SET l.name = row.name
  MERGE (a)-[:HAS_LOCAL]->(l)
  FOREACH (o IN CASE WHEN row.name = '<Author>' AND outlet IS NOT NULL THEN [outlet] ELSE [] END |
    MERGE (l)-[:WRITES_FOR]->(o)))
WITH a, outlet
UNWIND $stances AS row
MATCH (source:Entity|Local {id: row.source}), (target:Entity|Local {id: row.target})
CREATE (source)-[s:STANCE]->(target)
// Ends, collection, date and outlet are repeated on the edge so that a hub's stances are filtered without a join.
SET s = row.properties, s.article = $key, s.origin = $origin, s.model = $model, s.source = source.id,
    s.target = target.id, s.collection = a.collection, s.date = a.date, s.outlet = outlet.name,
    s.original = nullIf(a.original, a.key)
