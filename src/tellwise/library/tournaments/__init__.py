"""What a library knows of tournaments: its facts, its hands, and each hand's stage."""
