"""What a result shows, in English. Each function is pure, and its claims are tested against the numbers."""
