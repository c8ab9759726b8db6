"""Drills in the app."""
