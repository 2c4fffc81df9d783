// Store articles' originals. A copy's stances name the original too. Parameters: rows as [key, original].
UNWIND $rows AS row
MATCH (a:Article {key: row[0]})
SET a.original = row[1]
WITH row
MATCH ()-[s:STANCE {article: row[0]}]->()
SET s.original = nullIf(row[1], row[0])
