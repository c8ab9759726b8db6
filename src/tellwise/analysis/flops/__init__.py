"""One decision across many flops, or across the next card."""
