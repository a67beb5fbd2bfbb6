"""What a project makes of each site: whose it is, what kind of source, and which brand's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citelens.addresses import sites as registry
from citelens.library.brands import Brand, name_key
from citelens.library.metrics import known_sites
from citelens.library.site_list import ListedSite
from citelens.record.errors import InputError
from citelens.text.plain import letters

Standing = tuple[str | None, str]  # owner and kind


class Tracked(NamedTuple):
    """A brand with its sites. `side` is "own" or "rival", where that is known."""

    name: str
    names: tuple[str, ...]
    sites: tuple[str, ...]
    side: str | None


class Catalog:
    """`own` and `rivals` are whole sites: those named, and those that the list or a brand puts with them."""

    def __init__(
        self,
        own: Sequence[str] = (),
        rivals: Sequence[str] = (),
        listed: Sequence[ListedSite] = (),
        brands: Sequence[Brand] = (),
    ) -> None:
        self._kinds = {each.site: each.kind for each in listed if each.kind}
        self._owners = _one_spelling(listed)
        self._sides = {site: kind for site, kind in self._kinds.items() if kind in ("own", "rival")}
        self._sides |= dict.fromkeys(own, "own") | dict.fromkeys(rivals, "rival")
        self._take_in_owners()
        self.brands = self._tracked(brands)
        self._sides = {
            site: brand.side for brand in self.brands for site in brand.sites if brand.side and site not in self._kinds
        } | self._sides
        whole = [site for site in dict.fromkeys([*own, *rivals, *self._sides]) if registry.site(site) == site]
        self.own, self.rivals = ([site for site in whole if self._sides[site] == side] for side in ("own", "rival"))
        self._whole = {site: self._sides[site] for site in whole}
        # The sites whose subdomains may differ in kind or owner.
        hosts = {*known_sites.KINDS, *self._kinds, *self._owners}
        self.split = {site for host in hosts if (site := registry.site(host)) != host}
        self._known: dict[str, Standing] = {}

    def side(self, site: str) -> str | None:
        return self._whole.get(site)

    def page_side(self, page: str) -> str | None:
        labels = page.partition("/")[0].partition("?")[0].split(".")
        return _first((".".join(labels[start:]) for start in range(len(labels))), self._whole)

    def brand(self, name: str) -> Tracked:
        found = next((each for each in self.brands if name_key(name) in map(name_key, each.names)), None)
        if found is None:
            known = ", ".join(each.name for each in self.brands)
            raise InputError(f"The project has no brand named {name!r}." + f" It has: {known}." * bool(known))
        return found

    def standing(self, site: str, page: str | None) -> Standing:
        host = page.partition("/")[0].partition("?")[0] if page and site in self.split else site
        if host not in self._known:
            labels = host.split(".")
            names = [".".join(labels[start:]) for start in range(max(len(labels) - site.count("."), 1))]
            owner = _first(names, self._owners) or _first(names, known_sites.OWNERS)
            kind = _first(names, self._sides, self._kinds) or _first(names, known_sites.KINDS)
            self._known[host] = owner, kind or known_sites.kind_by_suffix(site)
        return self._known[host]

    def is_of(self, site: str, page: str | None, owner: str | None, kind: str | None) -> bool:
        its_owner, its_kind = self.standing(site, page)
        return kind in (None, its_kind) and (not owner or name_key(its_owner or "") == name_key(owner))

    def _take_in_owners(self) -> None:
        """A site with no kind of its own is on the side of its owner's other sites."""
        sides: dict[str, set[str]] = {}
        for site, side in self._sides.items():
            if site in self._owners:
                sides.setdefault(self._owners[site], set()).add(side)
        for site, owner in self._owners.items():
            if site not in self._kinds and len(sides.get(owner, ())) == 1:
                self._sides.setdefault(site, min(sides[owner]))

    def _tracked(self, brands: Sequence[Brand]) -> list[Tracked]:
        found = {brand: self._sites_of(brand) for brand in brands}
        taken = {site for sites in found.values() for site in sites}
        sides = {brand: {self._sides.get(site) for site in sites} for brand, sites in found.items()}
        own = [brand for brand in brands if brand.is_own or "own" in sides[brand]]
        if len(own) == 1:
            found[own[0]] += [site for site, side in self._sides.items() if side == "own" and site not in taken]
        return [
            Tracked(
                brand.name,
                brand.names,
                tuple(site for site in sites if registry.site(site) == site),
                "own" if brand in own else "rival" if own or "rival" in sides[brand] else None,
            )
            for brand, sites in found.items()
        ]

    def _sites_of(self, brand: Brand) -> list[str]:
        """Those among its aliases, those listed with it as their owner, and named sites that are spelled like it."""
        spellings = {letters(name_key(name)) for name in brand.names}
        found = [site for name in brand.names if "." in name and (site := registry.as_host(name))]
        found += [site for site, owner in self._owners.items() if letters(name_key(owner)) in spellings]
        found += [site for site in self._sides if spellings & {letters(site), letters(site.partition(".")[0])}]
        owners = {self._owners.get(site) for site in found}
        return list(dict.fromkeys([*found, *(site for site, owner in self._owners.items() if owner in owners)]))


def _one_spelling(listed: Iterable[ListedSite]) -> dict[str, str]:
    spellings = {name_key(name): name for name in known_sites.OWNERS.values()}
    return {each.site: spellings.setdefault(name_key(each.owner), each.owner) for each in listed if each.owner}


def _first(names: Iterable[str], *tables: dict[str, str]) -> str | None:
    return next((table[name] for name in names for table in tables if name in table), None)
