// The selected articles, those without a stance too, with the rating that their data set gave. Parameters: the filters.
MATCH (a:Article) WHERE a.collection IN $collections AND (NOT $once OR coalesce(a.original, a.key) = a.key)
  AND CASE $origin WHEN 'label' THEN a.labelled ELSE a.prediction END IS NOT NULL
  AND ($since IS NULL OR a.date >= date($since)) AND ($until IS NULL OR a.date <= date($until))
WITH a, head([(a)-[:FROM]->(o) | o.name]) AS outlet WHERE $outlet IS NULL OR toLower(outlet) = toLower($outlet)
RETURN a.key AS key, outlet, head([(a)-[:LEANS]->(l {origin: 'label'}) | l.label]) AS rating
