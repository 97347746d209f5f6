"""The `itembank` command: Django's manage.py, with hyphens in command names."""

import gc
import os
import sys
from difflib import get_close_matches

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from itembank import __doc__ as summary

GROUPS = {
    "Set up": "serve create-bank banks framework configure create-user set-roles create-token",
    "Write and review": "example import-items items item edit-items coverage approve "
    "ask-for-changes rights set-rights export-deck",
    "Pilot": "design-pilot print-booklets import-responses analyze correct-key",
    "Calibrate": "calibrate adopt runs run-again compare dif positions dimensions scale scores "
    "link-parameters carry-over",
    "Release": "simulate simulations save-pool pools assemble check-release release "
    "compare-releases export delivery-token",
    "Maintain": "drift decide tasks close-task retire maintain erase-persons",
    "Operate": "backup restore verify users reset-password reset-second-factor deactivate-user "
    "worker beat migrate",
}
_HELP = ("help", "--help", "-h")


def main() -> None:
    # By default Python looks for garbage after every 700 new objects, all through the imports.
    gc.set_threshold(50_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "itembank.settings")
    try:
        _run(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # spares the searches at exit


def _run(name: str = "help", *arguments: str) -> None:
    if name in ("version", "--version"):
        from importlib.metadata import version

        print(version("itembank"))
        return
    try:
        django.setup()
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"itembank cannot start: {error}\nCheck the ITEMBANK_ variables.")
    if name not in _HELP:
        execute_from_command_line(["itembank", _known(name), *arguments])
    elif arguments:
        execute_from_command_line(["itembank", "help", _known(arguments[0])])
    else:
        print(_overview())


def _known(name: str) -> str:
    if (module := name.replace("-", "_")) in get_commands():
        return module
    close = get_close_matches(module, get_commands(), 1)
    hint = f"Did you mean {close[0].replace('_', '-')}?" if close else "`itembank` lists them."
    sys.exit(f"There is no command “{name}”. {hint}")


def _overview() -> str:
    ours = {
        name.replace("_", "-"): load_command_class(app, name).help
        for name, app in sorted(get_commands().items())
        if app.startswith(("itembank", "exports"))
    }
    lines = [str(summary)]
    for title, names in GROUPS.items():
        lines += [
            "",
            title,
            *(f"  {name:<21}{ours.pop(name)}" for name in names.split() if name in ours),
        ]
    if ours:
        lines += ["", "Others", *(f"  {name:<21}{text}" for name, text in ours.items())]
    lines += ["", f"The data are in {settings.HOME}. ITEMBANK_HOME names another folder."]
    lines += ["`itembank COMMAND --help` explains a command. Django's own commands work too."]
    return "\n".join(lines)
