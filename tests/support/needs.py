"""Tests that need something from outside skip without it, except under .ci/run."""

import os

import pytest


def unavailable(reason):
    if os.environ.get("HANDRAIL_NO_SKIPS"):
        pytest.fail(f"{reason} (in CI this is a failure, not a skip)")
    pytest.skip(reason)
