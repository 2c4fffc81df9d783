// Take the lock that orders all corrections, and give the next step's number.
MATCH (schema:GraphsvcSchema)
SET schema.steps = coalesce(schema.steps, 0) + 1
RETURN schema.steps AS step
