"""The container of a model: safetensors, with a description and a checksum in its metadata."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.numpy

from tellwise.errors import StorageError
from tellwise.library.files import digest, write_whole

MODEL = Path("models", "policy.safetensors")
"""A library's own model, within its folder."""
_KEY, _CHECKSUM = "tellwise", "checksum"


def write_tensors(path: Path, tensors: dict[str, Any], about: Mapping[str, Any]) -> None:
    described = {**about, _CHECKSUM: _checksum(tensors, about)}
    write_whole(path, safetensors.numpy.save(tensors, {_KEY: json.dumps(described)}))


def read_tensors(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the tensors and their description. Files of the first release have no checksum."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()[_KEY])
            tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
        if _CHECKSUM in about and about.pop(_CHECKSUM) != _checksum(tensors, about):
            raise ValueError("its checksum is wrong")
    except (safetensors.SafetensorError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise not_a_model(path, error) from error
    return tensors, about


def not_a_model(path: Path, reason: Exception) -> StorageError:
    return StorageError(f"{path} is not a Tellwise model, or is damaged ({reason}).")


def _checksum(tensors: Mapping[str, Any], about: Mapping[str, Any]) -> str:
    contents = {name: (each.dtype.name, each.shape, digest(each.tobytes())) for name, each in tensors.items()}
    return digest(json.dumps([about, contents], sort_keys=True).encode())
