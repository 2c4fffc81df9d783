// Count a batch in. Gives no row if another writer got there first. Parameters: graph, expected, count.
MATCH (g:Graph {name: $graph})
SET g.lock = true REMOVE g.lock  // take the node's lock before reading the count
WITH g WHERE g.facts = $expected
SET g.facts = $expected + $count
RETURN g.facts
