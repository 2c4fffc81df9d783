// What the knowledge graphs say of an entity.
// $entity: an entity's id
// $graph = null: one graph's name
MATCH (:Entity {id: $entity})-[f:FACT]-() WHERE $graph IS NULL OR f.graph = $graph
RETURN f.graph AS graph, startNode(f).id AS head, f.relation AS relation, endNode(f).id AS tail
ORDER BY graph, head <> $entity, relation, head, tail
