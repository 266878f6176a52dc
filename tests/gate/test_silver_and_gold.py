"""Each Silver and Gold check's complete findings, on faults and on their look-alikes."""

from tests.gate.support import (
    BRONZE,
    CLAUDE_JSON,
    CODEX_JSON,
    SORT,
    build,
    emitted,
    hooks,
    library,
    page,
    skill,
    table,
)

LIB, CHAIN = "error library.json", "agents/_chain-permitted.yaml"
HOOKS, CI = "hooks/hooks.json", ".github/workflows/"
HEADER = "# What it is: a\n// what_it_does: b\n * @WHY c\n# what-uses-it: d\n"
DOC = "---\ntitle: A\ndescription: B.\naudience: both\nlevel: beginner\n{}---\n{}"
QUADRANTS = {
    f"docs/{name}/a/b.md": "" for name in ("tutorials", "how-to", "reference", "explanation")
}
CHAINED = {"agents/check.md": page(), CHAIN: "sort: [check]\n"}
SERVER = {".mcp.json": {"notes": {"command": "notes"}}}


def index(**kinds):
    return library(components={"skills": [{"name": "sort"}], **kinds})


def chained(text):
    return {SORT: skill(extra=text), "agents/check.md": page()}


def workflow(step, **scripts):
    return {
        f"{CI}ci.yml": f"jobs:\n  a:\n    steps:\n      {step}\n",
        "package.json": {"scripts": scripts},
    }


def covers(**what):
    return {"evals/a.eval.json": {"covers": what}}


def readme(text, title="---\ntitle: Sort\n---\n"):
    return {"skills/sort/README.md": title + text}


def architecture(link, **files):
    overview = DOC.format("doc-role: architecture-overview\n", link)
    detailed = DOC.format("doc-role: architecture-detailed\n", "")
    return {**QUADRANTS, "docs/a.md": overview, "docs/b/c.md": detailed, **files}


NOT_RUN, IN_README = [f"error {CI} until 0.17"], "error skills/sort/README.md"
CASES = {
    "S1": {
        "both": (library(agent_targets=["claude", "codex"]), []),
        "no library": ({"library.json": None}, []),
        "empty": (library(agent_targets=[]), [LIB]),
        "unknown": (library(agent_targets=["claude", "gemini", {}]), [LIB] * 2),
    },
    "S2": {
        "prefixed": (
            {
                **library(prefix="my-own-"),
                SORT: None,
                "commands/my-own-a.md": "",
                "commands/_a.md": "",
            },
            [],
        ),
        "no hyphen": (library(prefix="sort"), [LIB]),
        "each kind": (
            {**library(prefix="t-"), "commands/a.md": "", "agents/a.md": ""},
            [f"error {SORT}", "error commands/a.md", "error agents/a.md"],
        ),
    },
    "S3": {
        "complete": ({**index(mcpServers=[{"name": "notes"}], other=[1]), **SERVER}, []),
        "any agent file": ({**index(subagents=[{"name": "_a"}]), "agents/_a.md": ""}, []),
        "absent": ({}, [LIB]),
        "no list": (index(other={}), [LIB]),
        "both ways": ({**index(commands=[{"name": "x"}, {}]), "commands/a.md": ""}, [LIB] * 3),
        "workflow": ({**index(), "_workflows/a.md": ""}, [f"{LIB} until 0.15"]),
    },
    "S4": {
        "no chains": (chained("chain: []\n"), []),
        "permitted": ({**chained("metadata:\n  chain: [check]\nchain: [x]\n"), **CHAINED}, []),
        "null callees": ({CHAIN: "sort:\n"}, []),
        "no contract": (chained("chain: [check]\n"), [f"error {CHAIN}"]),
        "string only": (chained("chain: check, x\n"), [f"error {CHAIN} until 0.13"]),
        "workflow": ({**chained("chain: check\n"), "_workflows/a.md": ""}, [f"error {CHAIN}"]),
        "empty contract": ({CHAIN: ""}, [f"error {CHAIN}"]),
        "phantoms": ({CHAIN: "x: [y, 1]\nsort: z\n"}, [f"error {CHAIN}"] * 3),
        "not permitted": (
            {**chained("chain: check x\n"), **CHAINED},
            [f"error {CHAIN} until 0.13"],
        ),
    },
    "S5": {
        "known": ({"_workflows/a.md": page("steps: [sort, {skill: sort}, {run: x}, 1]\n")}, []),
        "unknown": (
            {"_workflows/a.md": page("steps: [x, {skill: y}]\n")},
            ["error _workflows/a.md"] * 2,
        ),
    },
    "S6": {
        "present": (library(agent_targets=["claude", "gemini"]), []),
        "pointed": (
            {
                **library(agent_targets=["claude"]),
                **SERVER,
                CLAUDE_JSON: {"mcpServers": "./.mcp.json"},
            },
            [],
        ),
        "both faults": (
            {**library(agent_targets=["claude", "codex"]), **SERVER},
            [f"error {CLAUDE_JSON}", f"error {CODEX_JSON}"],
        ),
    },
    "S7": {
        "skill": ({"commands/a.md": page("maps-to: sort\n"), "commands/README.md": ""}, []),
        "workflow": ({"commands/a.md": page("maps-to: b\n"), "_workflows/b.md": ""}, []),
        "no block": ({"commands/a.md": "Do it."}, ["error commands/a.md"]),
        "both keys": ({"commands/a.md": "---\nmaps-to: x\n---\n"}, ["error commands/a.md"] * 2),
    },
    "S8": {
        "only in the index": (index(skills=[{"name": "sort", "status": "active"}]), []),
        "null": ({**index(), SORT: skill(extra="metadata:\n  status:\n")}, []),
        "differs and absent": (
            {
                **index(skills=[{"name": "sort", "tier": "a"}]),
                SORT: skill(extra="metadata: {tier: b, status: c}\n"),
            },
            [LIB] * 2,
        ),
    },
    "G1": {
        "no matcher needed": ({HOOKS: hooks()}, []),
        "prompt for Claude": ({HOOKS: hooks(type="prompt")}, []),
        "no wrapper": ({HOOKS: {"Stop": []}}, [f"error {HOOKS}"]),
        "root file": ({"hooks.json": hooks(event="PreToolUse")}, ["error hooks.json"]),
        "shapes": (
            {HOOKS: {"hooks": {"A": {}, "B": [1, {}, {"hooks": []}, {"hooks": [1]}]}}},
            [f"error {HOOKS}"] * 5,
        ),
        "prompt for Codex": (
            {**library(agent_targets=["codex"]), HOOKS: hooks(type="agent")},
            [f"error {HOOKS} until 0.17"],
        ),
    },
    "G2": {
        "command": (workflow("- run: pip install handrail && plugin-gate ."), []),
        "quoted": (workflow("- run: 'handrail plugin-gate .'"), []),
        "uvx": (workflow("- run: uvx --from handrail plugin-gate ."), []),
        "uv run": (workflow("- run: |\n          uv run plugin-gate"), []),
        "pipx": (workflow("- run: pipx run --spec handrail plugin-gate"), []),
        "module": (workflow("- run: python3 -m handrail plugin-gate"), []),
        "npx": (workflow("- run: npx -y agent-skills-toolkit@1 ."), []),
        "vendored": (workflow("- run: node scripts/check.mjs"), []),
        "action": (workflow("- uses: someone/agent-skills-toolkit@v1"), []),
        "script": (workflow("- run: npm test", test="npm run -s a", a="plugin-gate"), []),
        "no workflow": ({f"{CI}a/ci.yml": "run: plugin-gate"}, [f"error {CI}"]),
        "installed": (
            workflow("- run: npm i agent-skills-toolkit; pipx install plugin-gate"),
            NOT_RUN,
        ),
        "echoed": (workflow("- run: echo node scripts/check.mjs"), NOT_RUN),
        "comment": (workflow("# run: plugin-gate"), NOT_RUN),
        "a name": (workflow("- name: plugin-gate\n      - plugin-gate"), NOT_RUN),
        "backup": (workflow("- run: node scripts/check.mjs.bak"), NOT_RUN),
        "script loop": (workflow("- run: npm run a", a="npm run a", b="plugin-gate"), NOT_RUN),
    },
    "G3": {
        "covered": (
            {**CHAINED, HOOKS: hooks(), **covers(chain=["sort", "check"], hook="Stop")},
            [],
        ),
        "any skill": (covers(skill=1), []),
        "empty event": ({HOOKS: {"hooks": {"Stop": []}}}, []),
        "uncovered": ({**CHAINED, "hooks.json": hooks()}, ["error evals/"] * 2),
        "stale": (covers(chain=["a", "b"], hook="Stop"), ["error evals/a.eval.json"] * 2),
        "malformed": (covers(chain="a", hook=[]), ["error evals/a.eval.json"] * 2),
        "covers nothing": (covers(), ["error evals/a.eval.json"]),
        "not JSON": ({"evals/a.eval.json": "{", "evals/b.json": "{"}, ["error evals/a.eval.json"]),
    },
    "G5": {
        "own notes": ({"RELEASE-NOTES.md": "a", "CHANGELOG.md": "b"}, []),
        "blank": ({"RELEASE-NOTES.md": "\n"}, ["error RELEASE-NOTES.md"]),
        "a copy": ({"RELEASE-NOTES.md": "a\n", "CHANGELOG.md": "\na"}, ["error RELEASE-NOTES.md"]),
    },
    "G6": {
        "complete": (
            index(x=[{"status": "deprecated", "deprecated-by": "a", "remove-in": "2"}]),
            [],
        ),
        "unknown": (index(x=[{"status": "old"}]), [LIB]),
        "incomplete": (index(x=[{"status": "deprecated", "remove-in": " "}]), [LIB] * 2),
    },
    "G7": {
        "complete": ({"docs/a.md": DOC.format("tags: [a]\n", ""), "docs/internal/a.md": ""}, []),
        "never repaired": ({"docs/a.md": DOC.format("note: a: b\n", "")}, ["error docs/a.md"]),
        "each key": (
            {"docs/a.md": '---\ndescription: "a: b"\ntags: [1]\n---\n'},
            ["error docs/a.md"] * 5,
        ),
    },
    "G8": {
        "listed": (
            {
                **readme("## Contents\n- `SKILL.md` `x`\n### Sub\n* see `a/`\n## Next\n- `y`"),
                "skills/sort/a/b": "",
            },
            [],
        ),
        "ignored": (
            {
                **readme("# inventory\n- `SKILL.md`\n```\n- `x`\n```"),
                "skills/sort/.gitkeep": "",
                "docs/internal/a": "",
            },
            [],
        ),
        "no README": ({"scripts/a": ""}, ["error scripts/README.md", IN_README]),
        "unreadable": ({"skills/sort/README.md/a": ""}, [f"{IN_README} until 0.17"]),
        "bare": (readme("# Inventoryless", title=""), [IN_README] * 3),
        "phantom": (readme("# Repository map\n- `SKILL.md`\n- `x`\n- `x/`"), [IN_README]),
    },
    "G9": {
        "header": (
            {
                "hooks/a.py": HEADER,
                "scripts/a.sh": "",
                "scripts/tests/fixtures/a.js": "",
                "a.py": "",
            },
            [],
        ),
        "too late": ({"scripts/a.mjs": "\n" * 27 + HEADER}, ["error scripts/a.mjs"]),
        "no text": (
            {"site/scripts/a.js": HEADER.replace(" d\n", "\n")},
            ["error site/scripts/a.js"],
        ),
    },
    "G10": {
        "no docs": ({}, []),
        "relative link": (architecture("[c](b/c.md#top)"), []),
        "root link": (architecture("[c](/docs/b/c.md?x)"), []),
        "no link": (architecture("[c](c.md)"), ["error docs/a.md"]),
        "no roles": (
            {**QUADRANTS, "docs/how-to/a/b.md": None},
            ["error docs/how-to", "error docs"],
        ),
        "twice": (
            architecture("", **{"docs/z.md": architecture("")["docs/a.md"]}),
            ["error docs/z.md"],
        ),
        "decisions": (
            architecture(
                "[c](b/c.md)",
                **{
                    "docs/internal/decisions/0001-a.md": "```\n## TL;DR\n```",
                    "docs/internal/decisions/0002-a.md": "## TL;DR\n",
                    "docs/internal/decisions/README.md": "",
                },
            ),
            ["error docs/internal/decisions/0001-a.md"],
        ),
    },
}


@table(CASES)
def test_check(project, rule, files, expected):
    assert emitted(build(project, {**BRONZE, **files}), rule) == expected
