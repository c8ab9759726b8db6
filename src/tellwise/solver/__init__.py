"""Equilibria, and responses to a known opponent. It knows cards and rules alone."""
