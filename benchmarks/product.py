"""A new installation in a temporary folder, driven through its commands in this process."""

import io
import json
import os
from pathlib import Path
from typing import Any

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"

import django
from django.conf import settings
from django.core.management import call_command

django.setup()


def command(name: str, *arguments: Any) -> dict[str, Any]:
    output = io.StringIO()
    call_command(name.replace("-", "_"), *map(str, arguments), "--json", stdout=output)
    return json.loads(output.getvalue())


def file(name: str, text: str) -> Path:
    path = settings.HOME / name
    path.write_text(text)
    return path
