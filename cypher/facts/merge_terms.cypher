// Find or create a graph's words and give their element ids in order. Parameters: graph; ids and names, in step.
UNWIND range(0, size($ids) - 1) AS i
MERGE (n:Term {id: $ids[i]})
ON CREATE SET n.graph = $graph, n.name = $names[i]
RETURN collect(elementId(n))
