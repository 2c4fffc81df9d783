"""Generative entity-to-entity stance detection (Zhang et al., 2022)."""
