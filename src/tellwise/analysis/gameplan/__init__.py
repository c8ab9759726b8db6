"""A few rules for each spot in which the user meets an opponent most."""
