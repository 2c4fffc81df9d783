// Those whom two entities both oppose more often than they support.
// $entity: an entity's id
// $other: another's
// $limit = 20: rows
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
UNWIND [$entity, $other] AS id
MATCH (:Entity {id: id})-[s:STANCE]->(target:Entity)
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
WITH id, target, count(CASE s.polarity WHEN 'POS' THEN 1 END) AS support,
  count(CASE s.polarity WHEN 'NEG' THEN 1 END) AS opposition
WHERE opposition > support
WITH target, collect(opposition) AS both, sum(CASE id WHEN $entity THEN opposition ELSE 0 END) AS by_entity
WHERE size(both) = 2
RETURN target.id AS opponent, by_entity, both[0] + both[1] - by_entity AS by_other
ORDER BY both[0] * both[1] DESC, opponent LIMIT $limit
