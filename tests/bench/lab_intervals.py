"""How often the intervals of `citelens lab geo` hold the true effect, on simulated trials.

Usage: python tests/bench/lab_intervals.py [RUNS]
"""

import math
import random
import sys
import warnings
from statistics import fmean

import numpy

from citelens.lab.geo import effects
from citelens.lab.geo.experiment import win_share
from citelens.lab.geo.factors import FACTORS, POSITION
from citelens.lab.geo.trials import scenario_trials

# Trials a factor, position's log odds, and the spread of effects between topics.
SETTINGS = ((12, 1.0, 0.5), (24, 0.0, 0.0), (24, 2.5, 0.5), (24, 1.0, 1.0), (96, 1.0, 1.0))
LOG_ODDS = (0, 0.5, 0, -1, 0, 2, 0, 1, 0, 3)


def one_run(trials, position, spread, chance):
    """For each kind of interval, whether each one held the truth."""
    truth = {factor.name: LOG_ODDS[at % len(LOG_ODDS)] for at, factor in enumerate(FACTORS)} | {POSITION: position}
    own = {key: truth[key[0]] + chance.gauss(0, spread) for key in sorted({(t.factor, t.group) for t in trials})}
    outcomes, expected = [], {}
    for trial in trials:
        sign = 0 if trial.factor == POSITION else 1 if trial.favoured_first else -1
        first = 1 / (1 + math.exp(-own[POSITION, trial.group] - sign * own[trial.factor, trial.group]))
        outcomes.append(effects.Outcome(trial.factor, trial.group, trial.favoured_first, chance.random() < first))
        expected.setdefault(trial.factor, []).append(1 - first if sign < 0 else first)
    held = {
        name: each.interval[0] <= math.exp(truth[name]) <= each.interval[1]
        for name, each in effects.fit(outcomes).items()
    }
    shares = {name: win_share([each for each in outcomes if each.factor == name])[2] for name in truth}
    return {
        "position": [held.pop(POSITION)],
        "factors": list(held.values()),
        "factors with no effect": [each for name, each in held.items() if not truth[name]],
        "win shares": [low <= fmean(expected[name]) <= high for name, (low, high) in shares.items()],
        "variational": variational(outcomes, truth),
    }


def variational(outcomes, truth):
    """The factors' intervals as statsmodels gives them."""
    names = list(dict.fromkeys([POSITION, *truth]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fitted = effects._model(outcomes, names).fit_vb(fit_method="L-BFGS-B", rng=numpy.random.default_rng(0))
    return [abs(fitted.fe_mean[at] - truth[name]) <= 1.96 * fitted.fe_sd[at] for at, name in enumerate(names) if at]


if __name__ == "__main__":
    for count, position, spread in SETTINGS:
        trials, chance = scenario_trials(FACTORS, count, 0), random.Random(0)
        runs = [one_run(trials, position, spread, chance) for _ in range(int(sys.argv[1]) if sys.argv[1:] else 60)]
        covered = (f"{kind} {fmean(held for run in runs for held in run[kind]):.1%}" for kind in runs[0])
        print(f"{count} trials, position {position}, spread {spread}: {', '.join(covered)}", flush=True)
