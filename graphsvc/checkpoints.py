"""Checkpoints that let an interrupted training run go on where it was."""

import hashlib
from typing import Any

import torch

from graphsvc import settings


class Checkpoint:
    """The saved state of one run. `identity` must cover the run's settings and its data."""

    def __init__(self, kind: str, identity: str) -> None:
        self.path = settings.home() / "checkpoints" / f"{kind}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.pt"

    def load(self) -> dict[str, Any] | None:
        return torch.load(self.path, weights_only=True, map_location="cpu") if self.path.exists() else None

    def save(self, **state: Any) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".part")
        torch.save(state, draft)
        draft.replace(self.path)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
