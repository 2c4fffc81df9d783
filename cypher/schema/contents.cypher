// How much the database holds.
RETURN COUNT { (:Article) } AS articles, COUNT { () } - COUNT { (:GraphsvcSchema) } AS nodes, COUNT { ()-->() } AS edges
