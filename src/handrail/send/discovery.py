"""Finding out whether the tripwire is on. Every tool call runs this, so it reads no file."""

from __future__ import annotations

import os

from handrail.system.paths import absolute, ancestors, find_above

CONFIG_NAME = ".send-chokepoint.json"

# Words after which a command names the directory that it, or the next command, runs in.
_MOVES = frozenset(
    (
        *("cd", "pushd", "chdir", "sl", "set-location", "push-location"),
        *("-c", "--chdir", "--directory", "--dir", "--cwd", "--prefix", "--working-directory"),
    )
)
_SEPARATORS = str.maketrans(dict.fromkeys(";&|(){}`=\n\t", " "))
_UNQUOTED = str.maketrans("", "", "\"'")
_MAX_WORDS_IN_A_NAME = 6
_MAX_PLACES = 64


def find_config(directory: str) -> str | None:
    """Return the nearest config at or above `directory`, as it is spelt or as links resolve."""
    found = find_above(directory, CONFIG_NAME)
    if found is None and (real := real_path(directory)) != directory:
        return find_above(real, CONFIG_NAME)
    return found


def configs_over(path: str) -> list[str]:
    """Return every config above the file at `path`, nearest first, links resolved or not."""
    folders = dict.fromkeys(os.path.dirname(each) for each in (path, real_path(path)))
    places = dict.fromkeys(place for folder in folders for place in ancestors(folder))
    candidates = (os.path.join(place, CONFIG_NAME) for place in places)
    return [candidate for candidate in candidates if os.path.lexists(candidate)]


def real_path(path: str) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return path


def config_entered(command: str, directory: str) -> str | None:
    """Return the config of some directory that `command` may move to from `directory`.

    This guesses generously from the text. The analyzer then works out where each command runs.
    """
    words = command.translate(_UNQUOTED).translate(_SEPARATORS).split()
    places = [directory]
    for index, word in enumerate(words):
        if word.lower() not in _MOVES or len(places) > _MAX_PLACES:
            continue
        for name in _names_after(words, index):
            for place in dict.fromkeys(absolute(name, base) for base in places):
                if place in places or not os.path.isdir(place):
                    continue
                if config := find_config(place):
                    return config
                places.append(place)
    return None


def _names_after(words: list[str], index: int) -> list[str]:
    """Return what the words after `index` could spell, since a name may hold spaces."""
    following = words[index + 1 : index + 1 + _MAX_WORDS_IN_A_NAME]
    while following and following[0].startswith("-"):
        del following[0]
    names = []
    for count in range(1, len(following) + 1):
        name = " ".join(following[:count]).replace("\\ ", " ").replace("\\", "/")
        if name.startswith("$"):
            name = _with_variable(name, words[:index])
        if "\0" not in name:
            names.append(os.path.expanduser(name))
    return names


def _with_variable(name: str, earlier: list[str]) -> str:
    """Fill in a leading variable from the word that follows its name earlier in the line."""
    variable, slash, rest = name[1:].lstrip().replace(" /", "/", 1).partition("/")
    values = {"HOME": "~", "PWD": ".", **dict(zip(earlier, earlier[1:]))}
    return values.get(variable, name) + slash + rest
