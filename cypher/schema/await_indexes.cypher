// Wait until new indexes answer.
CALL db.awaitIndexes(300)
