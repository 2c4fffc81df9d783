"""From an article to its sentences, entities and semantic graph."""
