"""Equilibria, and responses to a known opponent. It knows cards and rules alone."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
