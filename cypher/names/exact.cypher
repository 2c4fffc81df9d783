// The entity with this id. Parameters: id.
MATCH (e:Entity {id: $id})
RETURN e.type AS type
