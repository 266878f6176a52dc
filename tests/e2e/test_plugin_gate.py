"""Generated manifests on the real hosts, and the HTML report in a real browser."""

import shutil
from pathlib import Path

import pytest

from tests.gate.support import (
    CLAUDE_JSON,
    CODEX_MARKET_JSON,
    MARKET_JSON,
    SORT,
    build,
    catalogue,
    gate,
    hooks,
    library,
    member,
    skill,
)
from tests.support import hosts
from tests.support.needs import unavailable
from tests.support.projects import ROOT

PROBE = {
    **library(name="probe", author="The probe team", license="MIT"),
    "skills/probe-skill/SKILL.md": skill("probe-skill"),
}


def host_command(host, binaries, tmp_path):
    env = hosts.fresh_env(host, tmp_path / "host")

    def plugin(*arguments):
        done = hosts.isolated([binaries[host], "plugin", *arguments], env, env["HOME"])
        assert done["returncode"] == 0, done["stdout"] + done["stderr"]
        return done["stdout"]

    return plugin, Path(env["HOME"])


def test_codex_adds_lists_and_installs_a_generated_plugin(binaries, project, tmp_path):
    entry = {"name": "probe", "source": {"source": "local", "path": "./plugins/probe"}}
    build(project, {CODEX_MARKET_JSON: {"name": "throwaway", "plugins": [entry]}})
    folder = build(project / "plugins/probe", PROBE)
    assert gate("gen-manifest", folder, "--target", "codex", "--write").status == 0
    plugin, home = host_command("codex", binaries, tmp_path)
    plugin("marketplace", "add", project)
    assert "probe@throwaway" in plugin("list")
    plugin("add", "probe@throwaway")
    installed = home / ".codex/plugins/cache/throwaway/probe/1.0.0"
    assert (installed / "skills/probe-skill/SKILL.md").read_text() == skill("probe-skill")


def test_claude_accepts_a_generated_manifest(binaries, project, tmp_path):
    build(
        project,
        {**PROBE, "hooks.json": hooks(), ".mcp.json": {"mcpServers": {"a": {"command": "a"}}}},
    )
    assert gate("gen-manifest", project, "--write").status == 0
    plugin, _ = host_command("claude", binaries, tmp_path)
    assert "Validation passed" in plugin("validate", "--strict", project)


@pytest.mark.parametrize("target", [".", CLAUDE_JSON])
def test_claude_accepts_handrail(binaries, tmp_path, target):
    plugin, _ = host_command("claude", binaries, tmp_path)
    assert "Validation passed" in plugin("validate", "--strict", ROOT / target)


@pytest.mark.parametrize(
    ("words", "shown"), [("", "3 of 3"), ("u3", "1 of 3"), ("PASSES mail", "1 of 3")]
)
def test_the_member_table_is_filtered_in_a_browser(binaries, project, tmp_path, words, shown):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if browser is None:
        unavailable("chromium is needed to open the HTML report")
    entries = [{"name": name, "source": f"./{name}"} for name in ("tidy", "mail", "broken")]
    build(
        project,
        {
            MARKET_JSON: catalogue(*entries),
            **member("tidy"),
            **member("mail"),
            f"broken/{SORT}": "",
        },
    )
    page = gate(project, "--format", "html").out.replace(
        'id="words"', f'id="words" value="{words}"'
    )
    (tmp_path / "a.html").write_text(page, "utf-8")
    argv = [
        browser,
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--dump-dom",
        (tmp_path / "a.html").as_uri(),
    ]
    dom = hosts.isolated(argv, {"HOME": str(tmp_path), "PATH": hosts.PATH}, tmp_path)["stdout"]
    assert f">{shown} shown</output>" in dom
    assert dom.count('<tbody hidden="">') == 3 - int(shown[0])
