// Articles with their predicted leaning and their label.
// $collections: a list of collections
MATCH (a:Article) WHERE a.collection IN $collections
RETURN a.collection AS collection, a.id AS id, a.title AS title, head([(a)-[:FROM]->(o) | o.name]) AS outlet,
  a.date AS date, head([(a)-[:LEANS]->(l {origin: 'model'}) | l.label]) AS leaning,
  head([(a)-[:LEANS]->(l {origin: 'label'}) | l.label]) AS label
ORDER BY collection, id
