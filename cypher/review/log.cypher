// All corrections, in the order made.
MATCH (c:GraphsvcCorrection)
RETURN properties(c) AS correction ORDER BY c.step, c.place
