"""Reports across boards in the app."""
