// The entities that lack a vector. Parameters: property.
MATCH (e:Entity) WHERE e[$property] IS NULL
RETURN e.id AS id
