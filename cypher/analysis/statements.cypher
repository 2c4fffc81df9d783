// Each selected statement, by article. Parameters: the filters, and text (whether to give sentences and titles).
MATCH (a:Article) WHERE a.collection IN $collections
WITH a ORDER BY a.key
MATCH (source)-[s:STANCE {article: a.key}]->(target)
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
RETURN a.collection AS collection, a.id AS article, s.sentence AS sentence,
  CASE WHEN source:Entity THEN source.id ELSE source.name END AS source, s.polarity AS polarity,
  CASE WHEN target:Entity THEN target.id ELSE target.name END AS target,
  s.confidence AS confidence, s.origin AS origin, toString(s.date) AS date, s.outlet AS outlet, a.url AS url,
  CASE WHEN source:Entity THEN coalesce(source.type, 'other') ELSE 'local' END AS source_type,
  CASE WHEN target:Entity THEN coalesce(target.type, 'other') ELSE 'local' END AS target_type,
  s.original AS copy_of, s.model AS model, CASE WHEN $text THEN a.title END AS title,
  CASE WHEN $text THEN head([(a)-[:HAS_SENTENCE]->(t {index: s.sentence}) | t.text]) END AS text
