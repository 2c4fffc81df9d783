// Remove a vector property from every node. Parameters: property.
MATCH (n:Entity|Term) WHERE n[$property] IS NOT NULL
CALL (n) { REMOVE n[$property] } IN TRANSACTIONS OF 10000 ROWS
