"""Knowledge-graph embeddings: RotatE, ModE and HAKE."""
