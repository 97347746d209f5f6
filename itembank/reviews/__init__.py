"""Approval of item versions, and the tasks that wait for a person."""
