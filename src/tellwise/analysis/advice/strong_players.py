"""Only for ``benchmarks/preflop.py``, until that imports from ``analysis/strategy/``."""

from tellwise.analysis.strategy.strong_players import as_strong as as_strong
