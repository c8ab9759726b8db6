"""Questions about a line, as users type and save them. ``analysis/research`` answers them."""
