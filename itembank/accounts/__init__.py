"""People, their API tokens, and the actor on whose behalf an operation runs."""
