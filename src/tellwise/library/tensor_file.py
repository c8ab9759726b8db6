"""The file of a library's own model."""

from pathlib import Path

from tellwise.tensor_file import TensorFile

MODEL = Path("models", "policy.safetensors")
"""Within the library's folder."""

_FILE = TensorFile("model", key="tellwise")
read_tensors, write_tensors, not_a_model = _FILE.read, _FILE.write, _FILE.damaged
