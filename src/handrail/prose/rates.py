"""Percent of human, agent and chat documents with a hit. Written by benchmarks.prose_accuracy."""

RATES: dict[str, tuple[float, float, float]] = {}
