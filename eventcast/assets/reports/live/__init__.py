"""The coming session's forecast: whether to act on it, and sending it."""
