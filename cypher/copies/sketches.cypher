// A collection's articles, oldest first, as [key, original, sketch]. Many come in one row, which is far faster to send.
// Parameters: collection.
MATCH (a:Article {collection: $collection}) WHERE a.sketch IS NOT NULL
WITH a ORDER BY a.date, a.key
WITH collect(a) AS ordered
UNWIND range(0, size(ordered) - 1, 5000) AS first
RETURN [a IN ordered[first..first + 5000] | [a.key, a.original, a.sketch]] AS articles
