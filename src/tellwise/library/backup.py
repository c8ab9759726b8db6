"""A library as one zip file. Unpacked into an empty folder, it is that library again."""

import zipfile
from pathlib import Path
from typing import IO

from tellwise.files import patiently
from tellwise.library.manifest import manifest_bytes, read_manifest
from tellwise.library.parts import MANIFEST, TABLES, read_verified, table_path
from tellwise.library.side_tables import SIDE_TABLES


def write_backup(root: Path, file: IO[bytes]) -> None:
    """Write the library as it is now, whatever changes meanwhile. A damaged file stops it."""
    manifest = read_manifest(root)
    checksums = {table_path(root, SIDE_TABLES, name): name for name in manifest.tables.values()}
    for part in manifest.all_parts:
        checksums |= {
            table_path(root / part.folder, table, part.name): part.checksums[table] for table in TABLES
        }
    with zipfile.ZipFile(file, "w") as archive:  # Parquet is compressed already
        archive.writestr(MANIFEST, manifest_bytes(manifest))
        for path, checksum in checksums.items():
            archive.writestr(path.relative_to(root).as_posix(), read_verified(path, checksum))
        for path in (*sorted(root.glob("*.json")), *sorted(root.glob("models/*"))):
            if path.is_file() and path.suffix != ".tmp" and path.name != MANIFEST:
                archive.writestr(path.relative_to(root).as_posix(), patiently(path.read_bytes))
