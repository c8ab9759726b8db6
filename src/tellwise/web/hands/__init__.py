"""The list of hands, the replayer and the spot lab."""
