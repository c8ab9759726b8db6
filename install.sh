#!/bin/sh
# macOS and Linux: installs Tellwise from this folder, makes its shortcut and opens it. Run it again to upgrade.
set -eu
cd "$(dirname "$0")"

# uv brings its own Python, and needs no administrator.
PATH="$PATH:$HOME/.local/bin"
command -v uv >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh

uv tool install --python 3.11 --reinstall-package tellwise .
exec "$(uv tool dir --bin)/tellwise" shortcut --serve
