// Whether a graph of words has this one. Parameters: word.
RETURN EXISTS { (:Term {name: $word}) } AS found
