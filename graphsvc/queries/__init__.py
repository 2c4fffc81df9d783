"""Asking the database: named queries, a user's own Cypher, and stance neighbourhoods. Nothing here imports torch."""
