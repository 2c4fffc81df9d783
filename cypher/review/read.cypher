// The corrections that bear on these articles, in the order made. Parameters: keys.
MATCH (c:GraphsvcCorrection) WHERE c.article IN $keys + ['']
RETURN properties(c) AS correction ORDER BY c.step, c.place
