// The stances towards an entity in each outlet.
// $entity: an entity's id
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
MATCH (:Entity {id: $entity})<-[s:STANCE]-()
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
RETURN s.outlet AS outlet, count(CASE s.polarity WHEN 'POS' THEN 1 END) AS support,
  count(CASE s.polarity WHEN 'NEG' THEN 1 END) AS opposition, count(DISTINCT s.article) AS articles
ORDER BY support + opposition DESC, outlet
