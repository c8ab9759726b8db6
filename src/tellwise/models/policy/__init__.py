"""The fitted policy at work: its network, its strategy at a node, and following a hand."""
