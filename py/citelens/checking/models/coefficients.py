"""Two logistic models of the local judge. Written by tests/bench/fit_judge.py."""

FITTED = {
    "support": {"bias": -0.348, "share": 1.692, "relevance": 0.067, "entailment": 0.12},
    "conflict": {"bias": 1.14, "relevance": 0.101, "entailment": -0.208, "length": -1.239},
}
