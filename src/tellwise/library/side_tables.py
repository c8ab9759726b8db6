"""Small tables beside the hands, each one Parquet file. They change with the manifest, as parts do."""

import io
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from tellwise.files import digest, write_whole
from tellwise.library.manifest import Manifest
from tellwise.library.parts import read_verified, table_path
from tellwise.library.schema import Columns, conformed, read_columns

SIDE_TABLES = "tables"


@dataclass(frozen=True, slots=True, eq=False)
class SideTable:
    """The declaration of a table. ``Writer.set_table`` replaces its rows."""

    name: str
    columns: Columns

    def read(self, root: Path, manifest: Manifest) -> pl.DataFrame:
        """Return its rows: none if it was never written."""
        if (file := manifest.tables.get(self.name)) is None:
            return pl.DataFrame(schema={name: column.dtype for name, column in self.columns.items()})
        return read_columns(read_verified(table_path(root, SIDE_TABLES, file), file), self.columns)

    def write(self, root: Path, rows: pl.DataFrame) -> str:
        """Write the rows to a new file, and return its name, which is also its checksum."""
        conformed(rows, self.columns).write_parquet(buffer := io.BytesIO())
        file = digest(buffer.getvalue())
        write_whole(table_path(root, SIDE_TABLES, file), buffer.getvalue())
        return file
