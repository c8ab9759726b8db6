"""How a player plays, in words and in common spots."""
