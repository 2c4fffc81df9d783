// Store vectors as lists of 32-bit floats. Parameters: property; ids and vectors, in step.
UNWIND range(0, size($ids) - 1) AS i
MATCH (n:Entity|Term {id: $ids[i]})
CALL db.create.setNodeVectorProperty(n, $property, $vectors[i])
