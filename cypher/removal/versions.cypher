// The articles that a new version replaces: the one with its key, and without an id of the user's those with its URL.
// Parameters: key, collection, url.
MATCH (a:Article {key: $key}) RETURN a.key AS key, a.digest AS digest
UNION
WITH $url AS url WHERE url IS NOT NULL
MATCH (a:Article {collection: $collection, url: url}) RETURN a.key AS key, a.digest AS digest
