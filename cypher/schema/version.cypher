// The stored format version and, where there is none, a label of ours that someone else's nodes already carry.
OPTIONAL MATCH (schema:GraphsvcSchema)
RETURN schema.version AS version, CASE WHEN schema IS NULL THEN head(COLLECT {
  MATCH (n:Entity|Term|Graph|VectorSet|KnowledgeSet|Article|Sentence|Outlet|EntityNode|PredicateNode|Leaning|Local)
  RETURN labels(n)[0] LIMIT 1
}) END AS clash
