// Articles with their semantic graphs and labels, in the order asked for. Parameters: keys.
UNWIND $keys AS key
MATCH (a:Article {key: key})
RETURN properties(a) AS article,
  head([(a)-[:FROM]->(o) | o.name]) AS outlet,
  COLLECT { MATCH (a)-[:HAS_SENTENCE]->(s) RETURN [s.start, s.end, s.speaker] ORDER BY s.index } AS sentences,
  COLLECT {
    MATCH (a)-[:HAS_NODE]->(n:EntityNode)
    RETURN [n.name, n.type, n.entity, n.starts, n.ends, n.sentences, n.kinds] ORDER BY n.index
  } AS entities,
  COLLECT {
    MATCH (a)-[:HAS_NODE]->(p:PredicateNode)
    RETURN [p.start, p.end, p.sentence, [(n)-[:SUBJECT_OF]->(p) | n.index], [(p)-[:HAS_OBJECT]->(n) | n.index]]
    ORDER BY p.index
  } AS predicates,
  head([(a)-[:LEANS]->(l {origin: 'label'}) | l.label]) AS leaning,
  COLLECT {
    MATCH ()-[s:STANCE {article: key}]->() WHERE s.origin = 'label'
    RETURN [s.sentence, s.source_name, s.polarity, s.target_name] AS stance ORDER BY stance
  } AS stances
