// Store frozen vectors as bytes (16-bit floats). Parameters: property; ids and vectors, in step.
UNWIND range(0, size($ids) - 1) AS i
MATCH (n:Entity|Term {id: $ids[i]})
SET n[$property] = $vectors[i]
