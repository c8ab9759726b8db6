"""Importing, removing, checking and backing up in the app."""
