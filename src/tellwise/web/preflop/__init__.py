"""Play before the flop in the app."""
