#!/bin/sh
# macOS and Linux: installs Tellwise from this folder, makes its shortcut and opens it. Run it again to upgrade.
set -eu
cd "$(dirname "$0")"

# uv brings its own Python, and needs no administrator. PATH must stay as the user has it: uv adds its folder to
# their profile only if it is missing there.
find_uv() { PATH="$PATH:${XDG_BIN_HOME:-$HOME/.local/bin}" command -v uv; }
(find_uv) >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh
uv=$(find_uv) || { echo "uv could not be fetched. Check your connection, and run this again."; exit 1; }

install() { "$uv" tool install --managed-python --python 3.11 --compile-bytecode --reinstall-package tellwise "$@" .; }
install
# Polars warns if the processor lacks AVX2, which its usual build needs.
"$("$uv" tool dir)/tellwise/bin/python" -W error::RuntimeWarning -c "import polars" 2>/dev/null || install --with "polars[rtcompat]"
"$uv" tool update-shell >/dev/null 2>&1 || true  # it fails if the profile is changed already

# The app compiles itself in the background from here on.
exec "$("$uv" tool dir --bin)/tellwise" shortcut --serve
