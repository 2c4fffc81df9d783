// Every knowledge graph with its count of facts.
MATCH (g:Graph)
RETURN g.name AS name, g.terms AS terms, g.facts AS facts
ORDER BY name
