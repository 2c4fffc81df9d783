// Every whole set of vectors, the newest last.
MATCH (v:VectorSet) WHERE v.fingerprint IS NOT NULL
RETURN v.graph AS graph, v.method AS method, v.dim AS dim, v.fingerprint AS fingerprint
ORDER BY v.written
