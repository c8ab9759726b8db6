"""Sound play before the flop: regret minimisation over the 169 starting hands. Start at ``sound.py``."""
