"""`predict`: both models over a stream of articles, in this process, on Ray or through a running service."""
