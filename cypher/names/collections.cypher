// The collections that hold an entity's stances. Parameters: id.
RETURN COLLECT { MATCH (:Entity {id: $id})-[s:STANCE]-() RETURN DISTINCT s.collection } AS collections
