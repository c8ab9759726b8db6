"""What the options at a spot earn, and a review of the decisions taken."""
