"""A moment of a hand with all that is known of it, and ways to get to one."""
