"""Game plans in the app."""
