// How KG-lib and KG-con describe an entity, side by side, by the words that each joins it to. It needs `graphsvc ingest`.
// $entity: an entity's id, or a word of the graphs
// $left = "lib": a graph of words
// $right = "con": another
// $limit = 20: words on each side
UNWIND [$left, $right] AS graph
CALL (graph) {
  CALL (graph) {
    MATCH (t:Term {graph: graph})-[:MAY_NAME]->(:Entity {id: $entity}) RETURN t
    UNION
    MATCH (t:Term {id: graph + ':' + toLower($entity)}) RETURN t
  }
  MATCH (t)-[f:FACT]-(other) WHERE other <> t
  WITH other, startNode(f).name + ' ' + f.relation + ' ' + endNode(f).name AS fact
  ORDER BY f.relation IN ['be', 'are', "'re", 'have', 'do'], fact
  WITH other.name AS word, count(*) AS count, collect(fact)[..3] AS examples ORDER BY count DESC, word LIMIT $limit
  RETURN collect({word: word, count: count, examples: examples}) AS side
}
WITH collect(side) AS sides
UNWIND range(0, CASE WHEN size(sides[0]) > size(sides[1]) THEN size(sides[0]) ELSE size(sides[1]) END - 1) AS i
RETURN sides[0][i].word AS left_word, sides[0][i].count AS left_facts, sides[0][i].examples AS left_examples,
  sides[1][i].word AS right_word, sides[1][i].count AS right_facts, sides[1][i].examples AS right_examples
