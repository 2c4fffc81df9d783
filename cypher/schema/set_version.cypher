// Record the format once the schema is whole. Parameters: version.
MERGE (schema:GraphsvcSchema {id: 'schema'})
SET schema.version = $version
