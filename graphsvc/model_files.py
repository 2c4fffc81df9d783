"""A model on disk: `NAME.json`, `NAME.safetensors` and the knowledge that it was trained with. No pickles."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from graphsvc.errors import InputError
from graphsvc.knowledge import Knowledge
from graphsvc.settings import SHIPPED

FORMAT = 2
NAMES = ("e2e", "khan", "hyperpartisan")


@dataclass(frozen=True)
class Saved:
    config: dict[str, Any]
    weights: dict[str, Tensor]
    knowledge: Knowledge
    fingerprint: str


def save_model(
    folder: Path, name: str, config: dict[str, Any], weights: dict[str, Tensor], knowledge: Knowledge
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    knowledge.save(folder / f"knowledge-{knowledge.fingerprint}.safetensors")
    content = save({key: value.detach().half().cpu().contiguous() for key, value in weights.items()})
    (folder / f"{name}.safetensors").write_bytes(content)
    about = {"format": FORMAT, "knowledge": knowledge.fingerprint, "sha256": hashlib.sha256(content).hexdigest()}
    (folder / f"{name}.json").write_text(json.dumps({**about, "config": config}, indent=2) + "\n", encoding="utf-8")


def load_model(folder: Path | None, name: str) -> Saved:
    """The model `name` from `folder`, or the shipped one if the folder holds only other models."""
    if folder and not any((folder / f"{other}.json").exists() for other in NAMES):
        raise InputError(f"{folder}: no model here. Give a folder that `graphsvc train` wrote.")
    folder = folder if folder and (folder / f"{name}.json").exists() else SHIPPED
    try:
        text = (folder / f"{name}.json").read_text(encoding="utf-8")
        about = json.loads(text)
        if about["format"] > FORMAT:
            raise InputError(
                f"{folder}: the model has format {about['format']}, from a newer graphsvc. Upgrade graphsvc."
            )
        content = (folder / f"{name}.safetensors").read_bytes()
        knowledge = _knowledge(folder / f"knowledge-{about['knowledge']}.safetensors")
        if (hashlib.sha256(content).hexdigest(), knowledge.fingerprint) != (about["sha256"], about["knowledge"]):
            raise ValueError("a checksum does not match")
        config = {key: tuple(value) if isinstance(value, list) else value for key, value in about["config"].items()}
        saved = Saved(config, load(content), knowledge, hashlib.sha256(text.encode()).hexdigest()[:12])
        return _from_format_1(saved, name) if about["format"] == 1 else saved
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise InputError(f"{folder}: the {name} model is damaged ({error}). Copy or train it again.") from error


def _from_format_1(saved: Saved, name: str) -> Saved:
    """Switch off what format 2 added, so that the model answers as it was trained to."""
    if name != "e2e":
        return replace(saved, config=saved.config | {"linear": False})
    calibration = saved.config["calibration"]
    return replace(
        saved,
        config=saved.config | {"rivals": 1, "calibration": calibration and (*calibration, *[0.0] * 6)},
        weights=saved.weights | {"graph_encoder.prominence": torch.zeros(3, saved.config["graph_width"])},
    )


def shipped_config(name: str) -> dict[str, Any]:
    return json.loads((SHIPPED / f"{name}.json").read_text(encoding="utf-8"))["config"]


def shipped_knowledge() -> Knowledge:
    return _knowledge(next(SHIPPED.glob("knowledge-*.safetensors")))


@cache
def _knowledge(path: Path) -> Knowledge:
    return Knowledge.load(path)
