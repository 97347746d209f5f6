from itembank.backups import leftovers
from itembank.celery import app


@app.task(name="itembank.clear_leftovers")
def clear_leftovers() -> None:
    leftovers.clear_leftovers()
