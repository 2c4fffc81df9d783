// The articles that have any of these names at the end of a stance or as a linked entity. Parameters: names.
MATCH (e:Entity)-[s:STANCE]-() WHERE e.id IN $names RETURN s.article AS key
UNION MATCH (e:Entity)<-[:REFERS_TO]-()<-[:HAS_NODE]-(a) WHERE e.id IN $names RETURN a.key AS key
UNION MATCH (a)-[:HAS_LOCAL]->(l:Local) WHERE l.name IN $names RETURN a.key AS key
