"""The one file that says what a library holds. Replacing it is what makes a change happen."""

import contextlib
import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tellwise.errors import StorageError
from tellwise.files import digest, patiently, write_whole
from tellwise.game.hand import Player
from tellwise.library.files import DamageError
from tellwise.library.parts import MANIFEST, Part

FORMAT = 2
SPARE = "manifest.spare"
"""A copy, which only a repair reads."""


class ImportRun(NamedTuple):
    number: int
    """What its hands have as ``import_number``."""
    time: int
    """Its start, in Unix time; 0 if that was lost."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    parts: tuple[Part, ...] = ()
    """Of hold'em, in time order; no two overlap."""
    other_games: tuple[Part, ...] = ()
    """The same for hands of other games."""
    tables: Mapping[str, str] = field(default_factory=dict)
    """For each side table, the name of its file."""
    imports: tuple[ImportRun, ...] = ()
    """Those that stored any hand, oldest first."""
    merges: Mapping[Player, Player] = field(default_factory=dict)
    """From each merged name to the one that it was merged into, which may itself be merged."""
    files_read: str = ""
    """The name of the table of the files that have been read."""
    retired: Mapping[str, float] = field(default_factory=dict)
    """Replaced parts, and until when (Unix time) they are kept for readers that began earlier."""

    @property
    def aliases(self) -> Mapping[Player, Player]:
        """From each merged name to the one that stands for it, which is never a key itself."""
        return {name: merge_chain(self.merges, name)[-1] for name in self.merges}

    @property
    def all_parts(self) -> tuple[Part, ...]:
        return self.parts + self.other_games

    @property
    def revision(self) -> Hashable:
        """Differs just when the hands, the aliases or a side table do. Results are kept for as long."""
        names = tuple(part.name for part in self.all_parts)
        return names, frozenset(self.merges.items()), frozenset(self.tables.items())


def merge_chain(merges: Mapping[Player, Player], name: Player) -> list[Player]:
    """Return the name, the one that it was merged into, and so on."""
    chain = [name]
    while (name := merges.get(name, name)) not in chain:
        chain.append(name)
    return chain


def read_manifest(root: Path) -> Manifest:
    """Read the manifest. A library that does not exist yet is empty."""
    path = root / MANIFEST
    try:
        return read_manifest_file(path)
    except FileNotFoundError:
        if not any(root.glob("hands/*.parquet")):
            return Manifest()
        if path.exists():  # the first import began meanwhile
            return read_manifest(root)
        raise DamageError(f"{path} is missing") from None
    except OSError as error:
        raise StorageError(f"The library {root} cannot be opened: {error.strerror}.") from error


def read_manifest_file(path: Path) -> Manifest:
    content = patiently(path.read_bytes)
    try:
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise StorageError(
                f"The library {path.parent} is in format {document['format']}, from a newer Tellwise. "
                f"This one reads up to format {FORMAT}: please upgrade."
            )
        if document.pop("checksum") != _checksum(document):
            raise ValueError
        return _from_document(document)
    except (ValueError, KeyError, TypeError) as error:
        raise DamageError(f"{path} is damaged") from error


def write_manifest(root: Path, manifest: Manifest) -> None:
    content = manifest_bytes(manifest)
    write_whole(root / MANIFEST, content)
    with contextlib.suppress(StorageError):  # the change is made
        write_whole(root / SPARE, content, durable=False)


def manifest_bytes(manifest: Manifest) -> bytes:
    document = {
        "format": FORMAT,
        "parts": [{name: getattr(part, name) for name in Part.__slots__} for part in manifest.all_parts],
        "tables": manifest.tables,
        "imports": manifest.imports,
        "aliases": [
            {"site": alias.site, "name": alias.name, "to_site": player.site, "to_name": player.name}
            for alias, player in sorted(manifest.merges.items())
        ],
        "ledger": manifest.files_read,
        "retired": manifest.retired,
    }
    return json.dumps(document | {"checksum": _checksum(document)}).encode()


def _checksum(document: dict[str, Any]) -> str:
    return digest(json.dumps(document, sort_keys=True).encode())


def merges_from(rows: list[dict[str, str]]) -> dict[Player, Player]:
    return {Player(row["site"], row["name"]): Player(row["to_site"], row["to_name"]) for row in rows}


def _from_document(document: dict[str, Any]) -> Manifest:
    """What format 1 lacks is empty."""
    parts = [
        Part(**part | {"first": tuple(part["first"]), "ids": {k: tuple(v) for k, v in part["ids"].items()}})
        for part in document["parts"]
    ]
    return Manifest(
        parts=tuple(part for part in parts if not part.folder),
        other_games=tuple(part for part in parts if part.folder),
        tables=document.get("tables", {}),
        imports=tuple(ImportRun(*run) for run in document.get("imports", ())),
        merges=merges_from(document["aliases"]),
        files_read=document["ledger"],
        retired=document["retired"],
    )
