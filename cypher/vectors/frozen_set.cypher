// A frozen set's tables, if it is stored whole. Parameters: fingerprint.
MATCH (k:KnowledgeSet {fingerprint: $fingerprint})
RETURN k.tables AS tables
