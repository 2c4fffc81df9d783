// Mark a set as whole. Parameters: property, fingerprint.
MATCH (v:VectorSet {property: $property})
SET v.fingerprint = $fingerprint, v.written = datetime()
