"""Work that the app does while its pages keep answering."""
