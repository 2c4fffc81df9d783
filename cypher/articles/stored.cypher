// Which of these articles are stored, and how. Parameters: keys.
MATCH (a:Article) WHERE a.key IN $keys
RETURN a.key AS key, a.digest AS digest, a.parsed AS parsed, a.labelled AS labelled
