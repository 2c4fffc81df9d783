"""Which way a news article leans, and who supports or opposes whom in it, kept in Neo4j.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that the light commands stay quick.
"""

import warnings

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# PyG and PyKEEN cause it on import, and a user can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")
