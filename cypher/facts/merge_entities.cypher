// Find or create entities and give their element ids in order. Parameters: ids and names, in step.
UNWIND range(0, size($ids) - 1) AS i
MERGE (n:Entity {id: $ids[i]})
ON CREATE SET n.name = $names[i]
RETURN collect(elementId(n))
