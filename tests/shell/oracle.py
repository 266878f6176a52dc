"""tree-sitter-bash, as a second opinion on shell text."""

import tree_sitter
import tree_sitter_bash

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
_BUILT_IN_SYNTAX = ("declaration_command", "unset_command", "test_command")


def top_level_statements(text):
    """Cut a script into statements. One that tree-sitter cannot read is left whole."""
    root = _PARSER.parse(text.encode()).root_node
    if root.has_error:
        return [text]
    return [node.text.decode() for node in root.named_children if node.type != "comment"]


def programs(text):
    """Return the first word of every simple command as written, or None on a syntax error."""
    root = _PARSER.parse(text.encode(errors="replace")).root_node
    if root.has_error:
        return None
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        pending += node.children
        # Before 0.25, the grammar took `(( ))` for a program's name.
        if node.type == "command_name" and not node.text.startswith(b"(("):
            found.append(node.text.decode())
        elif node.type in _BUILT_IN_SYNTAX and node.children[0].type != "[[":
            found.append(node.children[0].text.decode())
    return sorted(found)
