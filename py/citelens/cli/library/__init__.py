"""The work of the commands that keep a library and report on it."""
