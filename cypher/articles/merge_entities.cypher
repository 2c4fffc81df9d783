// Find or create the entities that an article refers to. Sorted rows keep writers from deadlocking.
// Parameters: entities as [id, name, type].
UNWIND $entities AS row
MERGE (e:Entity {id: row[0]})
ON CREATE SET e.name = row[1]
SET e.type = coalesce(e.type, row[2])
