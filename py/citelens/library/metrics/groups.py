"""The figures of each kind of source, and of each owner's sites together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from citelens.library.metrics.catalog import Catalog, Standing
from citelens.library.metrics.facts import Facts, by_prompt
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.site_list import KINDS


class Group(NamedTuple):
    name: str
    sites: list[str]  # those cited, the most cited first
    answer_rate: Figure
    citation_share: Figure


class Groups(NamedTuple):
    kinds: list[Group]
    owners: list[Group]


class _Tally:
    def __init__(self) -> None:
        self.answers: defaultdict[str, int] = defaultdict(int)
        self.citations: defaultdict[str, int] = defaultdict(int)
        self.sites: defaultdict[str, int] = defaultdict(int)
        self.latest: Facts | None = None


def groups(answers: Sequence[Facts], catalog: Catalog) -> Groups:
    """Every citation of a known site is of exactly one kind."""
    kinds: defaultdict[str, _Tally] = defaultdict(_Tally)
    owners: defaultdict[str, _Tally] = defaultdict(_Tally)
    tallies: dict[str | Standing, list[_Tally]] = {}
    split = catalog.split
    for each in answers:
        prompt, counts = each.group, each.counts
        for index, site in enumerate(each.sites):
            if site:
                key = catalog.standing(site, each.pages[index]) if site in split else site
                if not (own := tallies.get(key)):
                    owner, kind = catalog.standing(site, each.pages[index])
                    own = tallies[key] = [kinds[kind], *([owners[owner]] if owner else [])]
                for tally in own:
                    tally.citations[prompt] += counts[index]
                    tally.sites[site] += counts[index]
                    if tally.latest is not each:
                        tally.latest = each
                        tally.answers[prompt] += 1
    asked = Sample(by_prompt(answers))
    cited = Sample(sum((Counter(each.citations) for each in kinds.values()), Counter()))

    def group(name: str, tally: _Tally) -> Group:
        sites = sorted(sorted(tally.sites), key=tally.sites.__getitem__, reverse=True)
        return Group(name, sites, asked.rate(tally.answers), cited.rate(tally.citations))

    by_owner = sorted((group(*each) for each in owners.items()), key=lambda x: (-x.answer_rate.numerator, x.name))
    return Groups([group(kind, kinds[kind]) for kind in KINDS if kind in kinds], by_owner)
