"""Libraries drawn from a world whose true figures are known, to see how often the intervals hold them.

Usage: .venv/bin/python tests/helpers/simulation.py [RUNS]
"""

import random
import sys
from collections import Counter

from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.facts import Checked, Facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection

# Each site's chance to be cited. The last gains half as much again in the second week.
SITES = {"common.com": 0.5, "middling.com": 0.2, "rare.com": 0.05, "a.com": 0.4, "b.com": 0.3, "rising.com": 0.3}
WATCHED = ("common.com", "middling.com", "rare.com")
ENGINES = {"chatgpt": 1, "perplexity": 4, "claude": 2, "google-ai-overview": 3}  # the most citations of a page
DAYS = ("2026-12-01", "2026-12-08")
FIGURES = (
    *("answer_rate", "citation_share", "citation_share_by_engine", "first_cited_rate"),
    *("mean_position", "cited_when_retrieved", "backed_rate"),
)


def draw(chance, prompts):
    """A site suits some prompts far better than others, so the answers to one prompt are alike."""
    for prompt in map(str, range(prompts)):
        fits = {site: chance.betavariate(2 * rate, 2 * (1 - rate)) for site, rate in SITES.items()}
        backing = chance.betavariate(3, 2)
        for day in DAYS:
            for engine, most in ENGINES.items():
                lift = {"rising.com": 1.5 if day == DAYS[1] else 1}
                cited, checks = [], []
                for site in sorted(fits, key=lambda site: -fits[site] * chance.random()):
                    if chance.random() < fits[site] * lift.get(site, 1):
                        count = chance.randint(1, most)
                        backed = sum(chance.random() < backing for _ in range(count))
                        cited.append((site, None, count, None))
                        verdicts = ["supported"] * backed + ["conflict"] * (count - backed)
                        checks += [Checked(site, None, "", each, False, each, "rules", 2, None) for each in verdicts]
                named = {each[0] for each in cited}
                listed = [site for site in fits if site not in named and chance.random() < 0.3]
                about = (f"{prompt} {day} {engine}", engine, "page", day, day, prompt, prompt, "", None, (), (), ())
                columns = list(zip(*cited, strict=True)) or [()] * 4
                yield Facts(*about, 0, False, *columns, listed, [None] * len(listed), True, None, None, checks)


def figures(chance, prompts):
    question = Question(selection=Selection())
    report = build_report(Finder(list(draw(chance, prompts)), catalog=Catalog(list(SITES))), question)
    shares = {each.name: each for each in report.sites + report.uncited_sites}
    found = {(name, site): getattr(shares[site], name) for name in FIGURES for site in WATCHED}
    found |= {
        ("change", each.site): each.change for each in report.changes.sites if each.site in (*WATCHED, "rising.com")
    }
    found |= {("overlap", "/".join(each.engines)): each.sites for each in report.overlap}
    return found | {("volatility", each.engine): each.sites for each in report.volatility}


def coverage(runs, prompts, *, world=20_000):
    """For each figure and subject, the share of its intervals that hold the value of a very large sample."""
    chance = random.Random(7)
    truth = {key: figure.value for key, figure in figures(chance, world).items()}
    truth |= {("change", site): 0.0 for site in WATCHED}
    held, given = Counter(), Counter()
    for _ in range(runs):
        for key, figure in figures(chance, prompts).items():
            if figure.low is not None:
                given[key] += 1
                held[key] += figure.low <= truth[key] <= figure.high
    return {key: held[key] / given[key] for key in given}


if __name__ == "__main__":
    for size in (10, 20, 100):
        found = coverage(int(sys.argv[1]) if sys.argv[1:] else 400, size)
        print(f"{size} prompts")
        for figure in dict.fromkeys(name for name, _ in found):
            print(f"  {figure:<26}", *(f"{share:.1%}" for (name, _), share in sorted(found.items()) if name == figure))
