"""What Claude Code and Codex accept in a plugin, as of Claude Code 2.1.358 and Codex 0.177.3."""

from __future__ import annotations

from handrail.host import facts
from handrail.host.facts import CLAUDE, CODEX

MANIFESTS = {CLAUDE: ".claude-plugin/plugin.json", CODEX: ".codex-plugin/plugin.json"}
CATALOGUES = {CLAUDE: ".claude-plugin/marketplace.json", CODEX: ".agents/plugins/marketplace.json"}
DEFAULT_HOOKS = "hooks/hooks.json"
ROOT_HOOKS = "hooks.json"
MCP_FILE = ".mcp.json"
SKILL_FILE = "SKILL.md"

TOOL_EVENTS = (
    facts.PRE_TOOL_USE,
    facts.POST_TOOL_USE,
    facts.POST_TOOL_USE_FAILURE,
    "PermissionRequest",
    "PermissionDenied",
)
EVENTS = (
    *TOOL_EVENTS,
    facts.SESSION_START,
    facts.USER_PROMPT_SUBMIT,
    facts.STOP,
    *"""Setup UserPromptExpansion PostToolBatch Notification MessageDisplay SubagentStart
    SubagentStop TaskCreated TaskCompleted StopFailure TeammateIdle InstructionsLoaded ConfigChange
    CwdChanged DirectoryAdded FileChanged WorktreeCreate WorktreeRemove PreCompact PostCompact
    Elicitation ElicitationResult SessionEnd""".split(),
)
TOOLS = (
    *facts.SHELL_TOOLS,
    *facts.FILE_TOOLS,
    *"""Agent AskUserQuestion EnterPlanMode ExitPlanMode Glob Grep LSP Read Skill Task TodoWrite
    ToolSearch WebFetch WebSearch""".split(),
)

# The fields that each type of hook handler cannot do without.
HANDLER_FIELDS = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
HANDLERS_CODEX_SKIPS = ("prompt", "agent")
CODEX_HOOK_FILE_KEYS = ("description", "hooks")
CODEX_COMMAND_BYTES = 4000
ROOT_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT")

SKILL_KEYS = (
    *"""name description when_to_use argument-hint arguments disable-model-invocation user-invocable
    allowed-tools disallowed-tools model effort context agent background hooks paths shell metadata
    license compatibility""".split(),
)
RESTRICTED_AGENT_KEYS = ("hooks", "mcpServers", "permissionMode")

# The JSON types that each key of Claude Code's manifest takes.
CLAUDE_MANIFEST_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("$schema", "name", "displayName", "version", "description"), (str,)),
    **dict.fromkeys(("homepage", "repository", "license", "icon"), (str,)),
    **dict.fromkeys(("author", "metadata", "settings", "experimental", "userConfig"), (dict,)),
    **dict.fromkeys(("keywords", "channels", "dependencies"), (list,)),
    **dict.fromkeys(("skills", "agents", "workflows", "outputStyles"), (str, list)),
    **dict.fromkeys(("themes", "monitors"), (str, list)),
    **dict.fromkeys(("commands", "hooks", "mcpServers", "lspServers"), (str, list, dict)),
    "defaultEnabled": (bool,),
    **dict.fromkeys(("network", "privacyPolicyUrl", "types", "binaries"), (object,)),
}
CLAUDE_ENTRY_TYPES: dict[str, tuple[type, ...]] = {
    **{key: CLAUDE_MANIFEST_TYPES[key] for key in ("version", "description", "author", "keywords")},
    **{key: CLAUDE_MANIFEST_TYPES[key] for key in ("homepage", "repository", "license")},
    "category": (str,),
    "tags": (list,),
    "strict": (bool,),
}
# The endings that Claude Code requires of the files that these keys name.
PATH_ENDINGS = {
    "agents": (".md",),
    "hooks": (".json",),
    "lspServers": (".json",),
    "mcpServers": (".json", ".mcpb", ".dxt"),
}
REMOTE_TRANSPORTS = ("http", "sse", "ws", "streamable-http")
USER_CONFIG_TYPES = ("string", "number", "boolean", "directory", "file")
# The manifest keys that name components.
COMPONENT_KEYS = {
    CLAUDE: (
        *("skills", "commands", "agents", "workflows", "hooks", "mcpServers", "outputStyles"),
        *("lspServers", "themes", "monitors"),
    ),
    CODEX: ("skills", "commands", "hooks", "mcpServers", "apps"),
}
# Claude Code stops reading each of these folders once the manifest sets its key.
REPLACED_FOLDERS = {"commands": "commands", "agents": "agents", "outputStyles": "output-styles"}

RESERVED_MARKETPLACES = (
    *"""claude-code-marketplace claude-code-plugins claude-plugins-official claude-plugins-community
    claude-community anthropic-marketplace anthropic-plugins agent-skills anthropic-agent-skills
    knowledge-work-plugins life-sciences claude-for-legal claude-for-financial-services
    financial-services-plugins first-party-plugins healthcare""".split(),
)
