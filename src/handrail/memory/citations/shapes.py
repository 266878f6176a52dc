"""Telling a path from what only looks like one, by its spelling alone."""

from __future__ import annotations

import re

from handrail.memory.citations.citation import LINK, Citation
from handrail.memory.evidence.path_index import composed

MAX_LENGTH = 300
_EXTENSIONS = frozenset(
    """adoc astro avsc bash bat bazel bib bzl c cc cfg cjs clj cljs cmake cmd conf cpp cr cs csproj
    css csv cts cu cue cxx dart db dockerfile docx ejs elm env erb erl ex exs feature fish fs gemspec
    gif gleam glsl go gql gradle graphql groovy h haml hbs hcl heex hh hpp hs htm html ico ini ipynb
    j2 java jinja jl jpeg jpg js json json5 jsonc jsonl jsx kt kts less lock log lua m md mdc mdx mjs
    mk ml mli mm mod mts nim nix njk org pdf php pl plist pm png po pptx prisma properties proto ps1
    psm1 py pyi pyx r rake rb rs rst sass scala scm scss sh sln snap sol sql sqlite sum svelte svg
    swift tex tf tfvars tmpl toml tpl ts tsv tsx twig txt vim vue wasm webp wgsl xaml xlsx xml yaml
    yml zig zsh""".split()
)
_NAMED_FILES = ("Makefile", "Dockerfile", "Justfile", "justfile", "Gemfile", "Rakefile", "Procfile")
_PLACE_IN_FILE = re.compile(r"(?:#.*|::.*|:L?\d[\d:,L+~–-]*|(?<=\w):[A-Za-z_][\w.]*(?:\(\))?)$")
_PATH = re.compile(r"(?:[\w.+ -]|(?<=[\w/])@|/(?!/))+")
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:path/to/|(?:your|my)[-_])|\.\.\.|"
    r"(?:^|[/_.-])(?:foo|foobar|baz|qux|xxx+|specific)(?![a-z])",
    re.IGNORECASE,
)
_HOST = re.compile(r"[a-z\d][a-z\d.-]*\.(?:com|org|net|io|dev|ai|app|land|co|in|me|cloud|xyz)/")
_PRODUCT = re.compile(r"(?:[A-Z][a-z\d]*|node|next|nuxt|vue)\.js(?:/|$)|(?:console|process|this)\.")
# Names that people make up. They count as paths only if git once tracked them.
_MADE_UP = (
    r"(?:^|[/_.-])(?:(?i:example|sample|some|something|new|other|name|filename|bar|xyz|abc|etc|"
    r"placeholder|whatever|your|my|mymodule|myapp|myfeature|myfile|slug|timestamp|date)(?![a-z])"
    r"|[XYN](?![A-Za-z])|YYYY|XX|NN)|[a-z]Name(?![a-z])|[a-z](?:Foo|Xxx|XXX)|(?:^|/)use(?:My|New)"
    r"|(?:^|/)(?:test_)?(?i:file|module|feature|component|thing)\d?(?:[./]|_test|_spec|$)"
)


def cite(word: str, start: int, form: str) -> Citation | None:
    """Return the citation in one word that stands at `start`, if it has the shape of a path."""
    if len(word) > MAX_LENGTH:
        return None
    opened = word.lstrip("\"'“‘(")
    written = opened.rstrip("\"'”’),;:!?")
    written = written if written.endswith("..") else written.rstrip(".").rstrip("\"'”’)")
    written = _PLACE_IN_FILE.sub("", written)
    path = _decoded(written) if form == LINK else written
    path = composed(path.replace("\\_", "_").replace("\\", "/"))
    if not is_path(path) or ("\\" in written and not has_extension(path)):
        return None
    return Citation(written, path, start + len(word) - len(opened), form)


def is_path(path: str) -> bool:
    name = path.rpartition("/")[2]
    if not ("/" in path or has_extension(name) or name.startswith(".")):
        return False
    if not _PATH.fullmatch(path) or path[0] in "-+ " or not path.strip("./"):
        return False
    return not (is_placeholder(path) or _HOST.match(path) or _PRODUCT.match(path))


def has_extension(path: str) -> bool:
    """Say whether the last segment is plainly a file's name, unlike `pkg/config.Load`."""
    name = path.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    return bool(stem and extension in _EXTENSIONS) or name in _NAMED_FILES


def is_explicit(path: str) -> bool:
    """Say whether the spelling leaves no doubt that a file or a folder is meant."""
    return path.endswith("/") or has_extension(path)


def is_placeholder(text: str) -> bool:
    return _PLACEHOLDER.search(text) is not None


def may_be_made_up(text: str) -> bool:
    return re.search(_MADE_UP, text) is not None


def _decoded(target: str) -> str:
    target = target.partition("?")[0]
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return unquote(target)
