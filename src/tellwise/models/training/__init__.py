"""Fitting a policy to hands."""
