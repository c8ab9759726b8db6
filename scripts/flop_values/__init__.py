"""The steps of ``fit_flop_values.py``."""
