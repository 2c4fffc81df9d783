// A collection's articles with their sketches, oldest first, or with their text where they have none yet.
// Parameters: collection.
MATCH (a:Article {collection: $collection})
RETURN a.key AS key, a.original AS original, a.sketch AS sketch, CASE WHEN a.sketch IS NULL THEN a.text END AS text
ORDER BY a.date, a.key
