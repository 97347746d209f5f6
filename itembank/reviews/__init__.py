"""The way of a draft to approval, and the assignments and tasks that wait for a person."""
