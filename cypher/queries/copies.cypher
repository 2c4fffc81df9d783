// The groups of articles that are copies of one story.
// $collections: a list of collections
MATCH (a:Article) WHERE a.collection IN $collections AND a.original IS NOT NULL
WITH a ORDER BY a.date, a.key
WITH a.original AS original, collect(a) AS group WHERE size(group) > 1
RETURN original, group[0].title AS title, size(group) AS articles, [a IN group | a.id] AS ids
ORDER BY articles DESC, original
