// Delete an entity with its vectors, facts and stances, and keep the graphs' counts true. Parameters: id.
MATCH (e:Entity {id: $id})
CALL (e) {
  MATCH (e)-[f:FACT]-()
  WITH f.graph AS name, count(DISTINCT f) AS facts
  MATCH (g:Graph {name: name}) SET g.facts = g.facts - facts
}
DETACH DELETE e
