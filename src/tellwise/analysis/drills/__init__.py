"""Drills: decisions to take and reads to make, graded at once, with progress kept in the library."""
