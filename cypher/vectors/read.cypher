// The vectors of these nodes, where they have one. Parameters: ids, property.
UNWIND $ids AS id
MATCH (n:Entity|Term {id: id}) WHERE n[$property] IS NOT NULL
RETURN id, n[$property]
