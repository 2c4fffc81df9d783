// Each article's selected statements in one row, since a driver takes long over each row. analysis/statements.py names
// their columns. Parameters: the filters, and text (whether to give sentences and titles).
MATCH (a:Article) WHERE a.collection IN $collections
WITH a ORDER BY a.key
MATCH (source)-[s:STANCE {article: a.key}]->(target)
WHERE s.collection IN $collections AND s.confidence >= $min_confidence AND (NOT $once OR s.original IS NULL)
  AND (s.origin = $origin OR ($origin = 'reviewed' AND s.origin <> 'label' AND s.superseded IS NULL))
  AND ($outlet IS NULL OR toLower(s.outlet) = toLower($outlet))
  AND ($since IS NULL OR s.date >= date($since)) AND ($until IS NULL OR s.date <= date($until))
WITH a, collect([
  a.collection, a.id, s.sentence,
  CASE WHEN source:Entity THEN source.id ELSE source.name END, s.polarity,
  CASE WHEN target:Entity THEN target.id ELSE target.name END,
  s.confidence, s.origin, toString(s.date), s.outlet, a.url,
  CASE WHEN source:Entity THEN coalesce(source.type, 'other') ELSE 'local' END,
  CASE WHEN target:Entity THEN coalesce(target.type, 'other') ELSE 'local' END,
  s.original, s.model, CASE WHEN $text THEN a.title END,
  CASE WHEN $text THEN head([(a)-[:HAS_SENTENCE]->(t {index: s.sentence}) | t.text]) END
]) AS statements
RETURN statements
