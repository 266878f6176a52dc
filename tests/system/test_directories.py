import os

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from handrail.system import directories

MOVED = {"XDG_CONFIG_HOME": "/c", "XDG_STATE_HOME": "/s", "XDG_CACHE_HOME": "/k"}


@pytest.mark.parametrize(
    ("platform", "reference", "variables"),
    [
        ("linux", Unix, {}),
        ("linux", Unix, MOVED),
        ("linux", Unix, dict.fromkeys(MOVED, " ")),
        ("darwin", MacOS, {}),
    ],
)
@pytest.mark.parametrize("kind", ["config", "state", "cache"])
def test_the_fallback_agrees_with_platformdirs(monkeypatch, platform, reference, variables, kind):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    expected = getattr(reference("handrail", appauthor=False), f"user_{kind}_dir")
    assert directories.conventional(kind, platform) == expected


def test_windows_keeps_everything_in_local_application_data(monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", "L")
    assert directories.conventional("state", "win32") == os.path.join("L", "handrail")
    assert directories.conventional("cache", "win32") == os.path.join("L", "handrail", "Cache")
