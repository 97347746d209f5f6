from itembank.api.shapes.drift import MaintenanceReportShape
from itembank.commands.base import BankCommand, Result
from itembank.loop.schedule import maintenance_order


class Command(BankCommand):
    help = "Run the drift, fit, DIF and rights checks now, and write a dated report."

    def run(self) -> Result:
        report = self.run_job(maintenance_order())["report"]
        return MaintenanceReportShape(self.bank.maintenance_reports.get(pk=report)).data

    def show(self, result: Result) -> None:
        for section in result["findings"]:
            self.say(f"{section['title']}: {section['summary']}")
            for entry in section["items"]:
                self.say(f"  {entry['id']}  {entry['text']}")
            if section["items"] and "run" in section:
                self.say(f"  itembank adopt {self.bank} {section['run']}")
