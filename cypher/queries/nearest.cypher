// The entities whose Wikipedia2Vec vectors are nearest to this one's. It needs `graphsvc ingest vectors`.
// $entity: an entity's id
// $limit = 10: entities
MATCH (e:Entity {id: $entity}) WHERE e.wikipedia2vec IS NOT NULL
CALL db.index.vector.queryNodes('graphsvc_wikipedia2vec', $limit + 50, e.wikipedia2vec) YIELD node, score
WITH e, node, score WHERE node <> e
RETURN node.id AS entity, round(2 * score - 1, 4) AS cosine
ORDER BY cosine DESC, entity LIMIT $limit
