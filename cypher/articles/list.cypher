// A collection's articles without their text. Parameters: collection.
MATCH (a:Article {collection: $collection})
RETURN a.key AS key, a.digest AS digest,
  head([(a)-[:FROM]->(o) | o.name]) AS outlet, coalesce(a.splits, []) AS splits, a.title AS title,
  a.url AS url, a.story AS story, head([(a)-[:LEANS]->(l {origin: 'label'}) | l.label]) AS leaning
ORDER BY key
