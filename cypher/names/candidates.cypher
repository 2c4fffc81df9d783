// Entities whose name or alias holds the text, with what tells them apart. Parameters: text (lower case), collections.
MATCH (e:Entity)
WHERE toLower(e.id) CONTAINS $text OR any(alias IN e.aliases WHERE toLower(alias) = $text)
WITH e, COUNT { (e)--() } AS links ORDER BY toLower(e.id) = $text DESC, links DESC LIMIT 300
RETURN e.id AS id, e.type AS type, coalesce(e.aliases, []) AS aliases, links,
  COUNT { (e)-[s:STANCE]-() WHERE s.collection IN $collections } AS stances
