// Whom an entity supports and opposes, and who supports and opposes it, with the surest sentence as evidence.
// $entity: an entity's id
// $limit = 10: neighbours of each kind
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
WITH date(coalesce($since, '0001-01-01')) AS first, date(coalesce($until, '9999-12-31')) AS last,
  coalesce($since, $until) IS NOT NULL AS dated
// Where dates are given, the indexes find the stances without reading all of a hub's.
CALL (first, last, dated) {
  UNWIND CASE WHEN dated THEN [] ELSE [$entity] END AS id
  MATCH (e:Entity {id: id})-[s:STANCE]-(other) RETURN s, other, startNode(s) = e AS outgoing
  UNION ALL UNWIND CASE WHEN dated THEN [$entity] ELSE [] END AS id
  MATCH ()-[s:STANCE]->(other) USING INDEX s:STANCE(source, date)
  WHERE s.source = id AND first <= s.date <= last RETURN s, other, true AS outgoing
  UNION ALL UNWIND CASE WHEN dated THEN [$entity] ELSE [] END AS id
  MATCH (other)-[s:STANCE]->() USING INDEX s:STANCE(target, date)
  WHERE s.target = id AND first <= s.date <= last RETURN s, other, false AS outgoing
}
WITH s, other, outgoing
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'all' AND s.superseded IS NULL)
    OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
// With the origin 'all', each is counted apart. One article's "the bill" is not another's.
WITH outgoing, s.polarity AS polarity, CASE $origin WHEN 'all' THEN s.origin ELSE $origin END AS origin,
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
