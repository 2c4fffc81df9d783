// A page of articles whose title or outlet holds a text, the newest first.
// $text = "": a part of a title, or of an outlet's name
// $collections: a list of collections
// $skip = 0: rows to pass over
// $limit = 50: rows
MATCH (a:Article) WHERE a.collection IN $collections
WITH a, head([(a)-[:FROM]->(o) | o.name]) AS outlet
WHERE toLower(coalesce(a.title, '') + ' ' + coalesce(outlet, '')) CONTAINS toLower($text)
WITH a, outlet ORDER BY a.date IS NULL, a.date DESC, a.key SKIP $skip LIMIT $limit
RETURN a.collection AS collection, a.id AS id, a.title AS title, outlet, a.date AS date,
  head([(a)-[:LEANS]->(l {origin: 'model'}) | l.label]) AS leaning
