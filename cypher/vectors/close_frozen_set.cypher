// Mark a frozen set as whole. Parameters: fingerprint, tables.
MERGE (k:KnowledgeSet {fingerprint: $fingerprint})
SET k.tables = $tables
