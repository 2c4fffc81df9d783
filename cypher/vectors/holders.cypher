// The nodes that have a vector. Parameters: property.
MATCH (n:Entity|Term) WHERE n[$property] IS NOT NULL
RETURN n.id AS id ORDER BY id
