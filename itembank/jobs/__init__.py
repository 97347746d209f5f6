"""Background work. A database row is the truth; the Celery message carries only its ID."""
