// Register a graph. Parameters: graph, terms (whether its nodes are words).
MERGE (g:Graph {name: $graph})
ON CREATE SET g.terms = $terms, g.facts = 0
