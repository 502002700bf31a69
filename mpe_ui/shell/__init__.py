"""What every page has around it: the toolbar, notices, opening and sharing."""
