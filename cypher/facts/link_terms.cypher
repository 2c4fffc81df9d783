// Link each word of a partisan graph to every entity that has it as its name, its surname or an alias.
// Parameters: ids (of entities; null for all).
CALL () {
  UNWIND $ids AS id MATCH (e:Entity {id: id}) RETURN e
  UNION ALL
  WITH 1 AS all WHERE $ids IS NULL AND EXISTS { (:Term) }
  MATCH (e:Entity) WHERE e.aliases IS NOT NULL OR e.type = 'person' OR NOT e.name CONTAINS ' ' RETURN e
}
UNWIND [CASE e.type WHEN 'person' THEN last(split(e.name, ' ')) ELSE e.name END] + coalesce(e.aliases, []) AS name
MATCH (t:Term {name: toLower(name)})
WITH DISTINCT t, e WHERE NOT EXISTS { (t)-[:MAY_NAME]->(e) }
CALL (t, e) { MERGE (t)-[:MAY_NAME]->(e) } IN TRANSACTIONS OF 1000 ROWS
