// Entities to suggest for a misspelt name: those with stances first, then the most linked.
MATCH (e:Entity)
WITH e, COUNT { (e)-[:STANCE]-() } AS stances, COUNT { (e)--() } AS links ORDER BY stances > 0 DESC, links DESC LIMIT 30000
RETURN collect(e.id) AS ids
