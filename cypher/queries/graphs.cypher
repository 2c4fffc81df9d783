// Each knowledge graph with its count of facts and its vector properties.
MATCH (g:Graph)
RETURN g.name AS graph, g.facts AS facts,
  COLLECT { MATCH (v:VectorSet {graph: g.name}) WHERE v.fingerprint IS NOT NULL RETURN v.property } AS vectors
ORDER BY graph
