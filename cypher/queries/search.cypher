// Entities whose name or alias holds a text, those with most stances first. With no text, the busiest.
// $text = "": a part of a name
// $collections: a list of collections
// $limit = 20: rows
MATCH (e:Entity)
WHERE (toLower(e.id) CONTAINS toLower($text) OR any(alias IN e.aliases WHERE toLower(alias) = toLower($text)))
WITH e, COUNT { (e)-[:STANCE]-() } AS anywhere WHERE anywhere > 0
WITH e ORDER BY anywhere DESC LIMIT 50 * $limit
WITH e, COUNT { (e)-[s:STANCE]-() WHERE s.collection IN $collections AND s.superseded IS NULL } AS stances
WHERE stances > 0
RETURN e.id AS entity, e.type AS type, stances ORDER BY stances DESC, entity LIMIT $limit
