// Mark a set as being written, so that nothing reads a mix of two runs. Parameters: property, graph, method, dim.
MERGE (v:VectorSet {property: $property})
SET v.graph = $graph, v.method = $method, v.dim = $dim, v.fingerprint = null
