"""Questions that the engine checks: a sheet of exercises on the paper, assignments, and their marks."""
