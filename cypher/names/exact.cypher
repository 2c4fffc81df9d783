// The entity with this id, with the collections that hold its stances. Parameters: id.
MATCH (e:Entity {id: $id})
RETURN e.type AS type, COLLECT { MATCH (e)-[s:STANCE]-() RETURN DISTINCT s.collection } AS collections
