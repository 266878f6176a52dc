"""Generated tables and schemas match the declarations, and the schemas judge configs rightly."""

import json

import jsonschema
import pytest

from handrail.cli.declarations import registries, sections
from scripts.generate import generated_files
from tests.support.projects import ROOT


def test_nothing_has_drifted():
    stale = [path.name for path, text in generated_files() if path.read_text("utf-8") != text]
    assert stale == [], "run: python -m scripts.generate"


def test_every_section_and_registry_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    assert [t for t in sections() if f"generated: settings {t} " not in manual] == []
    kinds = ("rules", "rule-pages")
    assert [t for t in registries() if not any(f": {k} {t} -->" in manual for k in kinds)] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("schemas/*.json")), ids=lambda path: path.name)
def test_each_schema_is_itself_valid(path):
    schema = json.loads(path.read_text("utf-8"))
    assert jsonschema.validators.validator_for(schema).check_schema(schema) is None


@pytest.mark.parametrize(
    ("name", "config", "valid"),
    [
        ("handrail", {"$schema": "x", "prose-smell": {"enabled": False}}, True),
        ("handrail", {"prose-smell": {"enabeld": False}}, False),
        ("handrail", {"checkpoints": {"confidence_flag": {"style": "verify"}}}, True),
        ("handrail", {"checkpoints": {"confidence_flag": {"style": "loud"}}}, False),
        ("handrail", {"checkpoints": {"backend": "typesafe"}}, False),
        ("config", {"checkpoints": {"backend": "typesafe"}}, True),
        ("config", {"overrides": {"/src/app": {"memory-lint": {"enabled": False}}}}, True),
        ("config", {"send-chokepoint": {"sender": None}}, False),
        ("send-chokepoint", {"sender": None, "exempt": ["manage.py"]}, True),
        ("send-chokepoint", {"sender": 3}, False),
    ],
)
def test_schemas_judge_configs(name, config, valid):
    schema = json.loads((ROOT / "schemas" / f"{name}.json").read_text("utf-8"))
    assert jsonschema.Draft7Validator(schema).is_valid(config) is valid
