// Store articles' sketches. Parameters: rows as [key, sketch].
UNWIND $rows AS row
MATCH (a:Article {key: row[0]})
SET a.sketch = row[1]
