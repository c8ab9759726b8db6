"""How a decision did beside the advice: the one grader, and a review of many hands."""
