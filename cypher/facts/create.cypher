// Create facts known to be missing. Parameters: graph; heads, tails (element ids) and relations, in step.
UNWIND range(0, size($heads) - 1) AS i
MATCH (h) WHERE elementId(h) = $heads[i]
MATCH (t) WHERE elementId(t) = $tails[i]
CREATE (h)-[:FACT {graph: $graph, relation: $relations[i]}]->(t)
