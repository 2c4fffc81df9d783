// Whom an entity supports and opposes, and who supports and opposes it, with the surest sentence as evidence.
// $entity: an entity's id
// $limit = 10: neighbours of each kind
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
MATCH (e:Entity {id: $entity})-[s:STANCE]-(other)
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'all' AND s.superseded IS NULL)
    OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
// With the origin 'all', each is counted apart. One article's "the bill" is not another's.
WITH startNode(s) = e AS outgoing, s.polarity AS polarity, CASE $origin WHEN 'all' THEN s.origin ELSE $origin END AS origin,
  other:Entity AS shared,
  CASE WHEN other:Entity THEN other.id ELSE other.name END AS neighbour,
  CASE WHEN other:Entity OR other.name STARTS WITH '<' THEN null ELSE other.id END AS local,
  count(*) AS count, count(DISTINCT s.article) AS articles, max([s.confidence, s.article, -s.sentence]) AS best
ORDER BY count DESC, best DESC, neighbour
WITH outgoing, polarity, origin, collect([neighbour, shared, count, articles, best])[..$limit] AS rows
ORDER BY outgoing DESC, polarity DESC, origin
UNWIND rows AS row
RETURN $entity AS entity,
  CASE WHEN outgoing THEN {POS: 'supports', NEG: 'opposes'} ELSE {POS: 'supported by', NEG: 'opposed by'} END[polarity]
    AS relation,
  row[0] AS neighbour, row[2] AS count, row[3] AS articles, origin,
  head(COLLECT {
    MATCH (:Article {key: row[4][1]})-[:HAS_SENTENCE]->(t {index: -row[4][2]}) RETURN t.text
  }) AS evidence,
  row[4][1] AS article, row[1] AS shared
