"""The container of models and solutions: safetensors, with a description and a checksum in its metadata."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from tellwise.errors import StorageError
from tellwise.files import digest, write_whole

_CHECKSUM = "checksum"


class TensorFile(NamedTuple):
    """One kind of file."""

    name: str
    key: str
    """Of its description, in the metadata."""

    def write(self, path: Path, tensors: Mapping[str, Any], about: Mapping[str, Any]) -> None:
        # Safetensors writes an array as it lies in memory, and reads it back row by row.
        in_rows = {name: np.require(each, requirements="C") for name, each in tensors.items()}
        described = {**about, _CHECKSUM: _checksum(in_rows, about)}
        write_whole(path, safetensors.numpy.save(in_rows, {self.key: json.dumps(described)}))

    def read(self, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the tensors and their description. The first files of each kind have no checksum."""
        try:
            with safetensors.safe_open(path, "numpy") as file:
                about = json.loads(file.metadata()[self.key])
                tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
            if _CHECKSUM in about and about.pop(_CHECKSUM) != _checksum(tensors, about):
                raise ValueError("its checksum is wrong")
        except (safetensors.SafetensorError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise self.damaged(path, error) from error
        return tensors, about

    def damaged(self, path: Path, reason: Exception) -> StorageError:
        return StorageError(f"{path} is not a Tellwise {self.name}, or is damaged ({reason}).")


def _checksum(tensors: Mapping[str, Any], about: Mapping[str, Any]) -> str:
    contents = {name: (each.dtype.name, each.shape, digest(each.tobytes())) for name, each in tensors.items()}
    return digest(json.dumps([about, contents], sort_keys=True).encode())
