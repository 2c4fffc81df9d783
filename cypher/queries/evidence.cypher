// The sentences in which one of two entities takes a stance on the other, the surest first.
// $entity: an entity's id
// $other: another's
// $limit = 100: rows
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
MATCH (:Entity {id: $entity})-[s:STANCE]-(:Entity {id: $other})
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
WITH s ORDER BY s.confidence DESC, s.article, s.sentence LIMIT $limit
MATCH (a:Article {key: s.article})-[:HAS_SENTENCE]->(t {index: s.sentence})
RETURN startNode(s).id AS source, s.polarity AS polarity, endNode(s).id AS target, s.confidence AS confidence,
  s.origin AS origin, t.text AS text, s.date AS date, s.outlet AS outlet, a.title AS title, a.url AS url,
  a.collection AS collection, a.id AS article, s.sentence AS sentence
ORDER BY confidence DESC, collection, article, sentence
