from itembank.celery import app
from itembank.loop import schedule


@app.task(name="itembank.keep_schedules")
def keep_schedules() -> None:
    schedule.keep_schedules()
