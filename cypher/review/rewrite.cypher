// Replace some of an article's stances and links. Parameters: key, old (element ids), stances, locals, links.
MATCH (a:Article {key: $key})
OPTIONAL MATCH (a)-[:FROM]->(outlet:Outlet)
CALL () { MATCH ()-[s:STANCE {article: $key}]->() WHERE elementId(s) IN $old DELETE s }
FOREACH (row IN $locals |
  MERGE (l:Local {id: row[0]}) SET l.name = row[1] MERGE (a)-[:HAS_LOCAL]->(l)
  FOREACH (o IN [o IN [outlet] WHERE row[1] = '<Author>' AND o IS NOT NULL] | MERGE (l)-[:WRITES_FOR]->(o)))
WITH a, outlet
CALL (a, outlet) {
  UNWIND $stances AS row
  MATCH (source:Entity|Local {id: row[0]}), (target:Entity|Local {id: row[1]})
  CREATE (source)-[s:STANCE]->(target)
  SET s = row[2], s.article = $key, s.collection = a.collection, s.date = a.date, s.outlet = outlet.name,
      s.original = nullIf(a.original, a.key), s.source = source.id, s.target = target.id
}
CALL () {
  UNWIND $links AS row
  MATCH (n)-[link:REFERS_TO]->(), (e:Entity {id: row[1]}) WHERE elementId(n) = row[0]
  DELETE link CREATE (n)-[:REFERS_TO]->(e)
}
CALL (a) { MATCH (a)-[:HAS_LOCAL]->(old) WHERE NOT EXISTS { (old)-[:STANCE]-() } DETACH DELETE old }
