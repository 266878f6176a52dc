"""Score prose-smell on labelled documents, with its defaults and with wording rules alone.

python -m benchmarks.prose_accuracy CORPUS.jsonl... [--by-source] [--write-rates]

Each line of a corpus has `label` (human or machine), `genre`, `source` and `text`.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import print_table
from handrail.prose import rates
from handrail.prose.rules import TELLS
from handrail.prose.settings import SECTION
from handrail.prose.subject import Subject
from handrail.prose.verdict import judge
from handrail.validation.config import Layer, resolve_settings
from handrail.validation.text_reader import decode

HUMAN, AGENT, CHAT = KINDS = ("human", "agent", "chat")
_CHAT_GENRES = ("chat-answer", "essay", "mail")


@dataclass(frozen=True)
class Document:
    kind: str
    source: str  # The repository; for chat outputs, the file of one model's answers.
    text: str

    def judged(self, **config):
        settings = resolve_settings(SECTION, [Layer("benchmark", values=config)])
        return judge(Subject("document.md", settings, self.text))


def load(path):
    documents = []
    with open(path, encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            kind = (
                HUMAN if row["label"] == HUMAN else CHAT if row["genre"] in _CHAT_GENRES else AGENT
            )
            source = row["source"].partition("#" if kind == CHAT else "@")[0]
            documents.append(Document(kind, source, decode(row["text"].encode()).text))
    return documents


def share(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.1f}% ({sum(flags)}/{len(flags)})" if flags else ""


def _rows(results, key):
    groups = defaultdict(list)
    for document, *judgements in results:
        groups[key(document)].append(judgements)
    return [
        [
            name,
            share(whole.verdict == "block" for whole, _ in pairs),
            share(whole.verdict == "advise" for whole, _ in pairs),
            share(wording.verdict == "block" for _, wording in pairs),
        ]
        for name, pairs in sorted(groups.items())
    ]


def _write_rates(results):
    hit = {kind: [] for kind in KINDS}
    for document, judgement, _ in results:
        hit[document.kind].append({group.rule for group in judgement.groups})

    def percent(rule, kind):
        return round(100 * sum(rule in rules for rules in hit[kind]) / len(hit[kind]), 1)

    rows = "".join(f'    "{r}": {tuple(percent(r, kind) for kind in KINDS)},\n' for r in TELLS)
    Path(rates.__file__).write_text(f'"""{rates.__doc__}"""\n\nRATES = {{\n{rows}}}\n')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--by-source", action="store_true")
    parser.add_argument("--write-rates", action="store_true", help="update what --explain prints")
    options = parser.parse_args()
    everything = []
    for path in options.corpora:
        results = [(each, each.judged(), each.judged(layout=False)) for each in load(path)]
        rows = _rows(results, lambda each: each.kind)
        rows += _rows([r for r in results if r[0].kind != HUMAN], lambda _each: "agent and chat")
        if options.by_source:
            rows += _rows(results, lambda each: f"{each.kind}: {each.source}")
        print_table([path.name, "Blocked", "Advised", "Blocked by wording alone"], rows)
        print()
        everything += results
    if options.write_rates:
        _write_rates(everything)


if __name__ == "__main__":
    main()
