// A graph's facts, a row for each head: lists cross the wire far faster than rows. Parameters: graph.
MATCH (h:Entity|Term)
CALL (h) {
  MATCH (h)-[f:FACT {graph: $graph}]->(t)
  RETURN collect(f.relation) AS relations, collect(t.id) AS tails
}
WITH h, relations, tails WHERE size(tails) > 0
RETURN h.id, relations, tails
