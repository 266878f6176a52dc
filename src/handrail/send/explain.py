"""`send-chokepoint explain`: the hook's verdict on one command, and the chain that led to it."""

from __future__ import annotations

from handrail.host.facts import MCP_PREFIX
from handrail.send import messages
from handrail.send.discovery import CONFIG_NAME, config_entered, find_config
from handrail.send.mcp import judge_tool
from handrail.send.policy import Policy, load_policy
from handrail.send.rules import REGISTRY, Subject
from handrail.send.supervisor import ask_analyzer
from handrail.send.verdict import Call, Refusal
from handrail.system.console import print_json
from handrail.validation.sanitise import sanitise


def print_verdict(call: Call, *, as_json: bool) -> int:
    config = find_config(call.directory) or config_entered(call.text, call.directory)
    policy = load_policy(config) if config else None
    if call.text.startswith(MCP_PREFIX) and len(call.text.split()) == 1:
        refusal = judge_tool(call.text, {}, policy or Policy(""))
    else:
        refusal = ask_analyzer(call.replace(as_if_on=policy is None))
    if policy and refusal and refusal.config:
        policy = load_policy(refusal.config)
    if as_json:
        print_json(_as_json(refusal, policy))
    else:
        print("\n".join(filter(None, _as_text(refusal, policy))))
    return int(refusal is not None and policy is not None)


def _as_text(refusal: Refusal | None, policy: Policy | None) -> list[str]:
    if policy is None:
        off = f"allowed: the tripwire is off here, because there is no {CONFIG_NAME}."
        return [
            off,
            f"With one it would be refused: {messages.chain_text(refusal)}" if refusal else "",
        ]
    notes = [f"Config: {sanitise(policy.path)}", messages.config_warning(policy)]
    if refusal is None:
        return [
            "allowed: nothing that it runs is seen to send mail or change a protected file.",
            *notes,
        ]
    verdicts = [f"refused: {f.message} [{f.rule}]" for f in REGISTRY.run(Subject(refusal))]
    return [*verdicts, *notes, messages.how_to_exempt(refusal, policy)]


def _as_json(refusal: Refusal | None, policy: Policy | None) -> dict[str, object]:
    return {
        "version": 1,
        "verdict": "refused" if refusal and policy else "allowed",
        "config": policy and policy.path,
        "rule": refusal and refusal.rule,
        "chain": list(refusal.chain) if refusal else [],
        "cause": refusal and refusal.what,
        "problems": [problem.message for problem in policy.problems] if policy else [],
    }
