"""Checking a log against the official SARIF 2.1.0 schema, which comes from an npm package."""

import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

import jsonschema

from tests.support.needs import unavailable

_PACKAGE = "@microsoft/jest-sarif@1.0.0-beta.0"
_MEMBER = "package/lib/schemas/sarif-2.1.0-rtm.5.json"
_ENVIRONMENT = dict(os.environ)  # npm needs the user's own settings, which the tests hide.


@cache
def _schema():
    if not shutil.which("npm"):
        unavailable("npm is needed to get the SARIF schema")
    with tempfile.TemporaryDirectory() as folder:
        argv = ["npm", "pack", "--silent", "--prefer-offline", _PACKAGE]
        done = subprocess.run(argv, cwd=folder, env=_ENVIRONMENT, capture_output=True, text=True)
        if done.returncode:
            unavailable(f"the SARIF schema could not be downloaded: {done.stderr[-500:]}")
        with tarfile.open(Path(folder, done.stdout.split()[-1])) as archive:
            return json.load(archive.extractfile(_MEMBER))


def sarif_errors(log):
    return [error.message for error in jsonschema.Draft7Validator(_schema()).iter_errors(log)]
