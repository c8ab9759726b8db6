"""The solver in the app."""
