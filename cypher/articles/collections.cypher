// The names of all collections.
MATCH (a:Article) WHERE a.collection IS NOT NULL
RETURN DISTINCT a.collection AS name ORDER BY name
