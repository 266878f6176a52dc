"""Every check, in the order that its findings are reported."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from handrail.gate.checks import general
from handrail.gate.checks.bronze import (
    agent_restricted_fields,
    agents_dir_registerable,
    anatomy,
    catalogue_manifest_shape,
    command_size_cap,
    description_score,
    frontmatter_valid,
    instruction_budget,
    library_json,
    manifest_drift,
    mcp_valid,
    mermaid_valid,
    metadata_placement,
    name_matches_dir,
    reference_links,
    skill_registration,
    version_match,
)
from handrail.gate.checks.collection import (
    agent_fields,
    collisions,
    duplicate_name,
    manifest,
    rename_collision,
    resolvability,
    version_agreement,
)
from handrail.gate.checks.gold import (
    deprecation,
    docs_frontmatter,
    docs_presence,
    folder_readme,
    hook_documentation,
    index_drift,
    library_regression,
    release_notes,
    self_hosting,
    source_doc,
)
from handrail.gate.checks.host import (
    catalogue_schema,
    codex_command_size,
    hook_command,
    hooks_shape,
    host_frontmatter,
    manifest_paths,
    mcp_transport,
    misplaced_component,
    native_manifest,
)
from handrail.gate.checks.silver import (
    agent_targets,
    chain_contract,
    command_contract,
    components_index,
    components_mirror,
    per_target_presence,
    prefix,
    workflow_skills,
)
from handrail.gate.marketplace.collection import Collection
from handrail.gate.standard import MEDALS, tier_of
from handrail.gate.subject.plugin import Plugin
from handrail.validation.rule import Registry, Rule

CHECKS: Registry[Plugin] = Registry(
    "plugin-gate",
    (
        library_json.RULE,
        anatomy.RULE,
        frontmatter_valid.RULE,
        name_matches_dir.RULE,
        description_score.RULE,
        reference_links.RULE,
        instruction_budget.RULE,
        manifest_drift.RULE,
        agent_targets.RULE,
        prefix.RULE,
        components_index.RULE,
        components_mirror.RULE,
        chain_contract.RULE,
        command_contract.RULE,
        workflow_skills.RULE,
        per_target_presence.RULE,
        version_match.RULE,
        mermaid_valid.RULE,
        mcp_valid.RULE,
        skill_registration.RULE,
        agent_restricted_fields.RULE,
        agents_dir_registerable.RULE,
        metadata_placement.RULE,
        catalogue_manifest_shape.RULE,
        command_size_cap.RULE,
        library_regression.RULE,
        deprecation.RULE,
        hook_documentation.RULE,
        self_hosting.RULE,
        release_notes.RULE,
        index_drift.RULE,
        docs_frontmatter.RULE,
        folder_readme.RULE,
        source_doc.RULE,
        docs_presence.RULE,
        native_manifest.RULE,
        manifest_paths.RULE,
        misplaced_component.RULE,
        host_frontmatter.RULE,
        hooks_shape.RULE,
        hook_command.RULE,
        mcp_transport.RULE,
        catalogue_schema.RULE,
        codex_command_size.RULE,
    ),
)

COLLECTION_CHECKS: Registry[Collection] = Registry(
    "plugin-gate",
    (
        manifest.RULE,
        resolvability.RULE,
        duplicate_name.RULE,
        rename_collision.RULE,
        version_agreement.RULE,
        collisions.SKILLS,
        collisions.COMMANDS,
        agent_fields.RULE,
    ),
)


def _manual_pages() -> Iterator[Rule[Any]]:
    for rule in sorted(CHECKS, key=lambda rule: ("UHSG".index(rule.id[0]), int(rule.id[1:]))):
        facts = {"tier": MEDALS[tier_of(rule.id)], "provenance": rule.provenance}
        yield rule.replace(
            details={**facts, "since": f"Standard {rule.since}"} if rule.since else facts
        )
    yield from COLLECTION_CHECKS
    yield from general.RULES


# All that a finding can name, in reading order: for `explain`, SARIF and the manual.
REGISTRY: Registry[Any] = Registry("plugin-gate", _manual_pages())
