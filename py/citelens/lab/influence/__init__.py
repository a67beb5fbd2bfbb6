"""Which documents shape an answer, set beside those that it cites."""
