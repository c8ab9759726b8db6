"""How much of a text a reader looks at, in characters."""

OPENING = 20_000
"""How far into a file its first hand may start, as below the preamble of an e-mail."""
LONGEST_HAND = 60_000
"""What is read of a hand and whatever trails it."""
LONGEST_LINE = 1000
"""What is matched of a line."""
