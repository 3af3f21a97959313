"""A small network that points at the words of each event, and the code that trains it."""
