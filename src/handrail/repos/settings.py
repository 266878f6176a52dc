"""The settings of a workspace, which workspace-status and deliverable both read."""

from __future__ import annotations

import os

from handrail.repos.root import ALWAYS_EXCLUDED, CONFIG
from handrail.validation.config import Settings
from handrail.validation.config_files import load_settings
from handrail.validation.settings import ENABLED, TEXT_LIST, Key, Section, map_of, number

MAX_CHARS_CEILING = 9000

_PROSE = ("*.md", "*.mdx", "*.markdown", "docs/")
_LOCK_FILES = (
    "*.lock",
    "*.lockb",
    "*.lockfile",
    "*-lock.{json,yaml}",
    "*.lock.{json,hcl}",
    "npm-shrinkwrap.json",
    "go.sum",
    "Package.resolved",
)
_CI_CONFIG = (
    ".{github,gitlab,circleci,buildkite,ci}/",
    ".{gitlab-ci,travis,drone,woodpecker,appveyor,pre-commit-config}.{yml,yaml}",
    "{azure-pipelines,bitbucket-pipelines,appveyor}.yml",
    "Jenkinsfile",
)
# Settings for git, the agent and handrail itself cannot make a manifest untrue.
_HOUSEKEEPING = (
    ".git{ignore,attributes}",
    ".{claude,codex}/",
    ".{handrail,prose-smell,send-chokepoint}.json",
)

SECTION = Section(
    "workspace-status",
    (
        ENABLED,
        Key(
            "graceHours",
            number(0),
            6,
            "Code that changes this soon after its manifest belongs to the same shipment.",
        ),
        Key(
            "excludeDirs",
            TEXT_LIST,
            (),
            f"Folder names to skip at every depth, beside {', '.join(ALWAYS_EXCLUDED)}.",
        ),
        Key(
            "excludeRepos",
            TEXT_LIST,
            (),
            "Top-level folders that are not part of the workspace. * and ? are wildcards.",
        ),
        Key(
            "nonGitRepos",
            map_of(TEXT_LIST),
            {},
            "For each folder that is not in git, the paths whose file times show staleness.",
        ),
        Key(
            "staleIgnore",
            TEXT_LIST,
            (*_PROSE, *_LOCK_FILES, *_CI_CONFIG, *_HOUSEKEEPING),
            "Globs for files that cannot make a manifest stale, unless a primitive declares them.",
        ),
        Key(
            "deliverableGlobs",
            TEXT_LIST,
            (),
            "Where deliverables appear in each repo, such as outbox/*.pdf.",
        ),
        Key(
            "maxChars",
            number(1, whole=True),
            2000,
            f"The most characters that the summary may take; never above {MAX_CHARS_CEILING}.",
        ),
    ),
    own_file=CONFIG,
)


def workspace_settings(root: str, start: str | None = None) -> Settings:
    """Return the settings of the workspace at `root`, as seen from the folder `start` in it."""
    return load_settings(SECTION, start or root, own_file=os.path.join(root, CONFIG))


def excluded_folders(settings: Settings) -> frozenset[str]:
    """Return the folder names that no search or walk enters."""
    return frozenset((*ALWAYS_EXCLUDED, *settings["excludeDirs"]))
