"""Headlines to (actor, action, object) events."""
