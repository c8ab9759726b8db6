"""Opponent models for Texas hold'em.

The public API is what ``__init__.pyi`` lists, ``tellwise.solver`` and ``tellwise.trees``.
Each name is imported on first use.
"""

import sys

import lazy_loader

if sys.platform == "win32":
    from tellwise import windows

    windows.lend_runtime()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
