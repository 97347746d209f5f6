from itembank.celery import app
from itembank.jobs import queue, work


@app.task(name="itembank.run_job")
def run_job(pk: int) -> None:
    work.run(pk)


@app.task(name="itembank.recover_jobs")
def recover_jobs() -> None:
    queue.recover()
