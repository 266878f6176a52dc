"""Tests that need something from outside skip without it, except in CI."""

import os

import pytest


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason} (in CI this is a failure, not a skip)")
    pytest.skip(reason)
