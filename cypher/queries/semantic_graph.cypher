// One article's semantic graph, as subject, predicate and object.
// $article: an article's id
// $collections: a list of collections
UNWIND $collections AS collection
MATCH (:Article {key: collection + '/' + $article})-[:HAS_NODE]->(p:PredicateNode)
MATCH (subject)-[:SUBJECT_OF]->(p)-[:HAS_OBJECT]->(object)
RETURN collection, p.sentence AS sentence, subject.name AS subject, p.text AS predicate, object.name AS object
ORDER BY collection, p.index, subject, object
