"""Results in money: by session, month, stake, position, hand and player, and home games."""
