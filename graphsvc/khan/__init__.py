"""KHAN: knowledge-aware hierarchical attention networks (Ko et al., 2023)."""
