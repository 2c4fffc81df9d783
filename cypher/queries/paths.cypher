// Signed paths of one or two steps between two entities. An opponent's opponent has the sign 1, as an ally's ally has.
// $entity: an entity's id
// $other: another's
// $limit = 20: rows
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
UNWIND [$entity, $other] AS id
MATCH (:Entity {id: id})-[s:STANCE]-(via:Entity)
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
WITH id, via.id AS via, sum(CASE s.polarity WHEN 'POS' THEN 1 ELSE -1 END) AS net, count(*) AS count
ORDER BY id = $other
WITH via, collect(net) AS net_support, collect(count) AS counts
WHERE size(counts) = 2 OR via = $other
RETURN CASE via WHEN $other THEN [$entity, $other] ELSE [$entity, via, $other] END AS path,
  reduce(product = 1, net IN net_support | product * sign(net)) AS sign, net_support, counts
ORDER BY size(path), reduce(product = 1, count IN counts | product * count) DESC, via LIMIT $limit
