"""Players and groups in the app."""
