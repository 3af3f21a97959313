"""Text and events to vectors, and vectors to one tensor a day."""
