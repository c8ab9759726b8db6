"""Charts of sound play before the flop, and how real players compare with them."""
