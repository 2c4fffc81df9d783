// A collection's articles that have no sketch yet. Parameters: collection.
MATCH (a:Article {collection: $collection}) WHERE a.sketch IS NULL
RETURN a.key AS key, a.text AS text
