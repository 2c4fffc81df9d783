"""Knowledge-graph embeddings: RotatE, ModE and HAKE."""

import os

from graphsvc import settings

# Importing PyKEEN creates ~/.data unless it is told of another place first.
os.environ.setdefault("PYSTOW_HOME", str(settings.cache() / "pystow"))
