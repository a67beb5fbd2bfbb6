"""The figures of the first page: this period against the last, and the prompts to work on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from citelens.library.metrics import noise
from citelens.library.metrics.brands import is_known
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.facts import Facts, by_prompt
from citelens.library.metrics.groups import groups
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.mentions import Mentions, with_text
from citelens.library.metrics.pairing import Days, Pairs, ThinPeriod

_MOST_PROMPTS, _MOST_SITES = 10, 6


class Move(NamedTuple):
    """A share of answers, in all engines or in one. With nothing to compare, it has only `after`.

    `measure` is "own" for citing the user's sites, "brand" for mentioning the brand `name`, "site" for citing the site
    `name`, "citing" for citing anything, or "shown" for the searches that showed an AI answer.
    """

    measure: str
    name: str | None
    engine: str | None
    after: Figure
    before: Figure | None = None
    change: Figure | None = None
    p_value: float | None = None
    within_noise: bool = True


class KindShare(NamedTuple):
    kind: str
    after: Figure
    before: Figure | None


class Opening(NamedTuple):
    """A prompt whose answers leave the user out. `others` has who is there instead, with their answers."""

    prompt: str
    prompt_key: str
    answers: int
    present: int
    present_before: int | None
    retrieved: int
    unknown: int  # answers without the user whose sources are not all known
    others: list[tuple[str, int]]


class Summary(NamedTuple):
    """Where two periods share prompts, it counts the answers to those. With none to compare, all answers."""

    before: Days | None
    after: Days | None
    is_paired: bool
    is_whole: bool  # it counts every answer of the report, whatever its day
    answers: int
    prompts: int
    thin_periods: list[ThinPeriod]
    moves: list[Move]
    kinds: list[KindShare]
    prompts_to_work_on: list[Opening]


class Measures:
    """`searches` includes those that showed no answer."""

    def __init__(self, answers: Pairs, searches: Pairs, catalog: Catalog, mentions: Mentions) -> None:
        self._answers, self._catalog, self._mentions = answers, catalog, mentions
        self._own, self._own_brands = set(catalog.own), {x.name for x in catalog.brands if x.side == "own"}
        self.tested: list[tuple[Move, noise.Test]] = []
        if catalog.own:
            self._measure("own", None, answers, self._cites_own)
        else:
            self._measure("citing", None, answers, lambda each: bool(each.sites))
        sides = [with_text(side, mentions) for side in answers.whole]
        self._worded = answers if sum(map(len, sides)) == sum(map(len, answers.whole)) else Pairs(*sides)
        for brand in catalog.brands:
            self._measure(
                "brand", brand.name, self._worded, self._mentioning(brand.name), by_engine=brand.side == "own"
            )
        if any(each.no_answer for side in searches.whole for each in side):
            engines = {each.engine for side in searches.whole for each in side if each.no_answer}
            asked = Pairs(*([each for each in side if each.engine in engines] for side in searches.whole))
            self._measure("shown", None, asked, lambda each: not each.no_answer, in_all=False)

    def is_chief(self, move: Move) -> bool:
        """Whether it is the user's own figure over all engines, which gets a share of the error rate to itself."""
        return not move.engine and (move.measure == "own" or move.name in self._own_brands)

    def sites(self) -> list[Move]:
        """The named sites, and the most cited to fill the list. `changes` decides whether they moved."""
        pairs, named = self._answers, [*self._catalog.own, *self._catalog.rivals]
        counts = Counter([site for each in pairs.after for site in each.known_sites()])
        ranked = sorted(counts, key=lambda site: (-counts[site], site))[:_MOST_SITES]
        chosen = list(dict.fromkeys([*named, *ranked]))[: max(len(named), _MOST_SITES)]
        found: dict[str, list[list[Facts]]] = {site: [[], []] for site in chosen}
        for index, side in enumerate((pairs.before if pairs.is_comparable else (), pairs.after)):
            for each in side:
                for site in found.keys() & each.known_sites():
                    found[site][index].append(each)
        rates = _Rates(pairs.before if pairs.is_comparable else [], pairs.after)
        return [rates.move("site", site, None, hits) for site, hits in found.items()]

    def kinds(self) -> list[KindShare]:
        pairs = self._answers
        now, then = (
            {each.name: each.citation_share for each in groups(side, self._catalog).kinds}
            for side in (pairs.after, pairs.before if pairs.is_comparable else ())
        )
        none_now, none_then = (Figure(0.0, 0, max((x.denominator for x in y.values()), default=0)) for y in (now, then))
        return [KindShare(x, now.get(x, none_now), then.get(x, none_then) if then else None) for x in now | then if now]

    def openings(self, in_set: Collection[str]) -> list[Opening]:
        """Where rivals lead the user by the most answers; then where the user was lost, or only retrieved.

        If any of a prompt set was answered, only those: nobody can work on a follow-up such as "Shorter, please".
        """
        if not self._own and not self._own_brands:
            return []
        pairs = self._answers if self._own else self._worded
        earlier, later = (_grouped(side) for side in (pairs.before, pairs.whole[1]))
        rivals, ranked, wanted = set(self._catalog.rivals), [], later.keys() & in_set or later.keys()
        for key, answers in later.items():
            absent = [each for each in answers if not self._is_present(each)]
            if 2 * len(absent) >= len(answers) and key in wanted:
                lead = sum(bool(self._others(each, rivals)) for each in absent) - len(answers) + len(absent)
                was = sum(map(self._is_present, earlier[key])) if pairs.is_comparable and key in earlier else None
                retrieved = sum(not self._own.isdisjoint(each.retrieved_sites) for each in absent)
                ranked.append((-lead, -(was or 0), -retrieved, answers[0].prompt or "", key, was, absent))
        found = []
        for *_, retrieved, prompt, key, was, absent in sorted(ranked, key=lambda each: each[:5])[:_MOST_PROMPTS]:
            others = Counter([name for each in absent for name in self._others(each, rivals)])
            others = others or Counter([site for each in absent for site in each.known_sites()])
            unknown = sum(not is_known(each) for each in absent)
            leading, asked = sorted(others.items(), key=lambda item: (-item[1], item[0]))[:2], len(later[key])
            found.append(Opening(prompt, key, asked, asked - len(absent), was, -retrieved, unknown, leading))
        return found

    def _cites_own(self, facts: Facts) -> bool:
        return not self._own.isdisjoint(facts.sites)

    def _named(self, facts: Facts) -> Sequence[str]:
        return self._mentions[facts.id].brands if facts.id in self._mentions else ()

    def _mentioning(self, name: str) -> Callable[[Facts], bool]:
        return lambda each: name in self._named(each)

    def _is_present(self, facts: Facts) -> bool:
        return self._cites_own(facts) or not self._own_brands.isdisjoint(self._named(facts))

    def _others(self, facts: Facts, rivals: set[str]) -> set[str]:
        """A rival's site goes by its brand's name, where it has one."""
        cited = rivals.intersection(facts.sites)
        brands = {site: each.name for each in self._catalog.brands for site in each.sites} if cited else {}
        named = {each.name for each in self._catalog.brands if each.side == "rival"}.intersection(self._named(facts))
        return named | {brands.get(site, site) for site in cited}

    def _measure(
        self,
        measure: str,
        name: str | None,
        pairs: Pairs,
        has: Callable[[Facts], bool],
        *,
        by_engine: bool = True,
        in_all: bool = True,
    ) -> None:
        sides = (pairs.before if pairs.is_comparable else [], pairs.after)
        parts: list[tuple[str | None, Sequence[list[Facts]]]] = [(None, sides)] * in_all
        parts += _by_engine(sides, pairs.whole[1]) if by_engine else ()
        for engine, (before, after) in parts:
            hits = list(filter(has, before)), list(filter(has, after))
            is_twin = engine is not None and in_all and len(after) == len(sides[1])
            is_tested = before and pairs.is_matched and measure != "citing" and not is_twin
            test = pairs.test(*hits) if is_tested else noise.UNTESTED
            self.tested.append((_Rates(before, after).move(measure, name, engine, hits), test))


class _Rates:
    def __init__(self, before: Sequence[Facts], after: Sequence[Facts]) -> None:
        self._sizes = [by_prompt(side) for side in (before, after)]

    def move(self, measure: str, name: str | None, engine: str | None, hits: Sequence[list[Facts]]) -> Move:
        then, now = (by_prompt(side) for side in hits)
        found = Move(measure, name, engine, Sample(self._sizes[1]).rate(now))
        if not self._sizes[0]:
            return found
        change = Sample(*self._sizes, weights=(-1, 1)).change(then, now)
        return found._replace(before=Sample(self._sizes[0]).rate(then), change=change)


def _by_engine(sides: Sequence[list[Facts]], later: list[Facts]) -> list[tuple[str | None, Sequence[list[Facts]]]]:
    """An engine with no paired answer has all of its later ones."""
    found: list[tuple[str | None, Sequence[list[Facts]]]] = []
    for engine, _ in sorted(Counter([each.engine for each in later]).items(), key=lambda item: (-item[1], item[0])):
        before, after = ([each for each in side if each.engine == engine] for side in sides)
        found.append((engine, (before, after or [each for each in later if each.engine == engine])))
    return found


def _grouped(answers: Sequence[Facts]) -> dict[str, list[Facts]]:
    found: defaultdict[str, list[Facts]] = defaultdict(list)
    for each in answers:
        if each.prompt:
            found[each.group].append(each)
    return found
