"""One visitor's work: the open scenario, undo and autosave."""
