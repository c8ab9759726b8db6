"""The page of leaks, and the reviews behind it."""
