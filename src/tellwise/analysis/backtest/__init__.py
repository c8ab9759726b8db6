"""Whether the advice would really have won: plans paid against the cards that were shown."""
