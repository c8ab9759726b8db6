"""Tournaments in the app."""
