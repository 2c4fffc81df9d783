// The stances towards an entity in each period from the first to the last. One with none has counts of 0.
// $entity: an entity's id
// $period = "week": day, week, month, quarter or year
// $collections, $origin, $since, $until, $outlet, $min_confidence, $once: the filters of docs/queries.md
MATCH (:Entity {id: $entity})<-[s:STANCE WHERE s.date IS NOT NULL]-()
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
WITH date.truncate($period, s.date) AS start, count(CASE s.polarity WHEN 'POS' THEN 1 END) AS support,
  count(CASE s.polarity WHEN 'NEG' THEN 1 END) AS opposition, count(DISTINCT s.article) AS articles
WITH collect([start, support, opposition, articles]) AS found, min(start) AS first, max(start) AS last
UNWIND found + [day IN range(0, coalesce(duration.inDays(first, last).days, -1))
  | [date.truncate($period, first + duration({days: day})), 0, 0, 0]] AS row
RETURN row[0] AS start, sum(row[1]) AS support, sum(row[2]) AS opposition, sum(row[3]) AS articles ORDER BY start
