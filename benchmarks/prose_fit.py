"""Fit the rules' points, then fit them again without each source and score that source.

python -m benchmarks.prose_fit CORPUS.jsonl...      (needs numpy and scipy)

The points in the code are this fit, rounded. Every fit starts from the same neutral points, so a
source that is left out has no say in its own points. It did have a say in the word lists.
"""

import argparse

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.measure import print_table
from benchmarks.prose_accuracy import AGENT, CHAT, HUMAN, KINDS, load, share
from handrail.prose.draft import Draft
from handrail.prose.page import Page
from handrail.prose.rules import LAYOUT, REGISTRY, TELLS
from handrail.prose.settings import SECTION, THRESHOLD, THRESHOLD_WITHOUT_LAYOUT
from handrail.validation.config import resolve_settings

# These are set by hand, mostly for texts far shorter than any in the corpora.
FIXED = (
    *("assistant-artifact", "not-just-reveal", "stock-phrase", "placeholder", "announced-answer"),
    *("contrast-tail", "agent-idiom", "bold-label", "title-case-heading", "label-dash"),
    *("dash-density", "participle-tail"),
)
SOFTNESS, PULL, NEUTRAL_POINTS, MOST_POINTS = 1.1, 0.0015, 4, 7
WORDING = np.array([rule not in LAYOUT for rule in TELLS])
# The rules that run, the threshold, and the cost of being wrong about all documents of a kind.
SETTINGS = (
    (np.ones(len(TELLS)), THRESHOLD, {HUMAN: 14, AGENT: 0.6, CHAT: 0.4}),
    (WORDING, THRESHOLD_WITHOUT_LAYOUT, {HUMAN: 8, AGENT: 0.35, CHAT: 0.25}),
)


def rates_of(document):
    draft = Draft(Page(document.text, "markdown"), resolve_settings(SECTION))
    rules = [finding.rule for finding in REGISTRY.run(draft)]
    lengths = (t.points.units(draft.words) if t.points.full else 1 for t in TELLS.values())
    return [rules.count(rule) / length for rule, length in zip(TELLS, lengths)]


def fit(rates, kinds):
    """Return each rule's most points, the width of its ramp, and its free rate."""
    signs = np.where(kinds == HUMAN, -1, 1)
    shares = {kind: (kinds == kind) / (kinds == kind).sum() for kind in KINDS}
    start = _neutral(rates)

    def loss(flat):
        most, width, free = points = flat.reshape(3, -1)
        ramp = (rates - free) / width
        earned, total, slope = ramp.clip(0, 1), 0, 0
        for runs, threshold, costs in SETTINGS:
            weights = sum(shares[kind] * costs[kind] for kind in KINDS)
            wrong = expit(-signs * (earned @ (most * runs) - threshold) / SOFTNESS)
            total += weights @ wrong
            slope += np.outer(weights * wrong * (1 - wrong) * -signs / SOFTNESS, runs)
        rising = slope * ((ramp > 0) & (ramp < 1)) * -most / width
        gradient = np.array([(slope * earned).sum(0), (rising * ramp).sum(0), rising.sum(0)])
        scale = np.array([np.full(len(TELLS), 2), start[1], start[1] / 2 + 1])
        away = (points - start) / scale
        return total + PULL * (away**2).sum(), (gradient + 2 * PULL * away / scale).ravel()

    bounds = [
        (value, value) if rule in FIXED else limits
        for row, limits in zip(start, ((0, MOST_POINTS), (1, 8), (0, 6)))
        for rule, value in zip(TELLS, row)
    ]
    best = minimize(loss, start.ravel(), jac=True, bounds=bounds, options={"maxiter": 80})
    return best.x.reshape(3, -1)


def _neutral(rates):
    """The same points for every rule, reached at a rate that few documents pass."""
    widths = np.quantile(rates, 0.95, axis=0).clip(2, 8)
    columns = [
        (points.most, (points.full or 1) - points.free, points.free)
        if rule in FIXED
        else (NEUTRAL_POINTS, width, 0)
        for rule, points, width in zip(TELLS, (tell.points for tell in TELLS.values()), widths)
    ]
    return np.array(columns).T


def blocked(rates, points):
    most, width, free = points
    earned = ((rates - free) / width).clip(0, 1)
    return np.array([earned @ (most * runs) >= threshold for runs, threshold, _ in SETTINGS]).T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    documents = [each for path in parser.parse_args().corpora for each in load(path)]
    rates = np.array([rates_of(each) for each in documents])
    kinds, sources = np.array([(each.kind, each.source) for each in documents]).T
    most, width, free = fit(rates, kinds)
    print_table(
        ["Rule", "Most", "Full", "Free"], zip(TELLS, *np.round([most, free + width, free], 1))
    )
    verdicts = np.zeros((len(documents), len(SETTINGS)), bool)
    for source in set(sources):
        out = sources == source
        verdicts[out] = blocked(rates[out], fit(rates[~out], kinds[~out]))
    rows = [[kind, *map(share, verdicts[kinds == kind].T)] for kind in KINDS]
    print_table([f"Each of {len(set(sources))} sources left out", "Blocked", "By wording"], rows)


if __name__ == "__main__":
    main()
