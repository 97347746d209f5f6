"""The `itembank` command: Django's manage.py, with hyphens in command names."""

import gc
import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

from itembank import __doc__ as summary


def main() -> None:
    # By default Python looks for garbage after every 700 new objects, all through the imports.
    gc.set_threshold(50_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "itembank.settings")
    name, *arguments = sys.argv[1:] or ["help"]
    if name in ("help", "--help", "-h") and not arguments:
        print(_overview())
    elif name in ("version", "--version"):
        from importlib.metadata import version

        print(version("itembank"))
    elif name == "help":
        execute_from_command_line(["itembank", name, arguments[0].replace("-", "_")])
    else:
        execute_from_command_line(["itembank", name.replace("-", "_"), *arguments])


def _overview() -> str:
    django.setup()
    lines = [
        f"  {name.replace('_', '-'):<21}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if not app.startswith(("allauth", "django", "drf", "rest_framework", "whitenoise"))
    ]
    closing = "`itembank COMMAND --help` explains one. Django's own commands work too."
    return "\n".join([str(summary), "", *lines, "", closing])
