// Delete one step, or the last, and give its corrections. Parameters: step.
MATCH (last:GraphsvcCorrection) WITH coalesce($step, max(last.step)) AS step
MATCH (c:GraphsvcCorrection {step: step})
WITH c, properties(c) AS correction ORDER BY c.place
DELETE c
RETURN correction
