// What the politics graphs know of each entity's name, kind, party and offices. Stances play no part.
MATCH (e:Entity) WHERE EXISTS { (e)-[f:FACT]->() WHERE f.graph IN ['wikidata', 'politicians'] }
RETURN e.id AS id, coalesce(e.aliases, []) AS aliases, e.gender AS gender, e.last_in_congress AS last_in_congress,
  [(e)-[f:FACT]->(x) WHERE f.graph IN ['wikidata', 'politicians'] | [f.graph, f.relation, x.id]] AS facts,
  [(e)-[s:SERVED]->(office) | [office.id, toString(s.start), toString(s.end), s.party]] AS terms
ORDER BY id
