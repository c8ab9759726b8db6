"""Results in money in the app."""
