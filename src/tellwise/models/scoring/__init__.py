"""Predictions on a library's hands, and their scores beside the baselines'."""
