"""The config that applies in the project, and which guards it leaves on."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.cli.config_review import config_problems
from handrail.cli.declarations import sections, settings_in
from handrail.cli.doctor.status import FAULT, NOTE, OK, Status
from handrail.send.discovery import CONFIG_NAME, find_config
from handrail.system.installation import command_line
from handrail.validation.settings import ENABLED


def check_project(directory: str) -> Iterator[Status]:
    problems = config_problems(directory)
    for problem in problems:
        fix = f"Correct the file. To list the keys, run: {command_line('config', 'keys')}"
        yield Status("config", FAULT, f"{problem.place}: {problem.message}", fix)
    if not problems:
        yield Status("config", OK, "every config file that applies here is valid")
    yield from _switched_off(directory)
    config = find_config(directory)
    if config is None:
        fix = f"To switch it on, run: {command_line('init')}"
        yield Status("tripwire", NOTE, f"off in this project, which has no {CONFIG_NAME}", fix)
    else:
        yield Status("tripwire", OK, f"on, by {config}")


def _switched_off(directory: str) -> Iterator[Status]:
    for tool, section in sections().items():
        settings = settings_in(section, directory)
        for key, value in settings.values.items():
            if key.rpartition(".")[2] == ENABLED.name and value is False:
                yield Status("config", NOTE, f"{tool}.{key} is false ({settings.origins[key]})")
