// The articles that refer to an entity or spell one of its names. Parameters: id, names (lower case).
MATCH (:Entity {id: $id})<-[:REFERS_TO]-()<-[:HAS_NODE]-(a) RETURN a.key AS key
UNION MATCH (:Entity {id: $id})-[s:STANCE]-() RETURN s.article AS key
UNION MATCH (a:Article)
WHERE any(key IN keys(a) WHERE a[key] IS :: STRING AND any(name IN $names WHERE toLower(a[key]) CONTAINS name))
RETURN a.key AS key
