"""The sheet of exercises, homework with marks, and the finder's results."""
