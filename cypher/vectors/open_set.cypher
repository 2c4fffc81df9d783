// Mark a set as being written, so that nothing reads a mix of two runs. Parameters: property, graph, method, dim, file.
MERGE (v:VectorSet {property: $property})
SET v.graph = $graph, v.method = $method, v.dim = $dim, v.file = $file, v.fingerprint = null
