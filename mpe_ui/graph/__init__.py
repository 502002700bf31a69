"""Documents and recordings as data for the renderer. Nothing here needs a session."""
