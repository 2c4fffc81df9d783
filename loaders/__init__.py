"""The PyG side: stores over Neo4j, a sampler, and the loaders that feed both models."""
