// The entities worth freezing: those that stored articles mention, and politicians.
MATCH (e:Entity)
WHERE EXISTS { (e)<-[:REFERS_TO]-() } OR EXISTS { (e)-[:FACT {graph: 'politicians'}]->() }
RETURN e.id AS id ORDER BY id
