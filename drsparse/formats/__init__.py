"""One module for each notation."""
