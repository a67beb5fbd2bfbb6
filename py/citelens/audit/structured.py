"""What a page says of itself in JSON-LD."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

# These have dates of their own, which are not the page's.
_NOT_THE_PAGE = frozenset(
    {"Comment", "Answer", "WebSite", "Organization", "Person", "ImageObject", "VideoObject", "AudioObject"}
    | {"Book", "Movie", "MusicAlbum", "VideoGame", "SoftwareApplication", "Product", "Event"}
)


def page_entities(scripts: Iterable[str]) -> list[Mapping[str, Any]]:
    """The entities that describe the page itself, an article before the web page around it."""
    found = [each for each in _entities(scripts) if _NOT_THE_PAGE.isdisjoint(_types(each))]
    reviews = [each for each in found if "Review" in _types(each)]
    if len(reviews) > 1:  # customers wrote them
        found = [each for each in found if each not in reviews]
    return sorted(found, key=lambda each: "WebPage" in _types(each))


def offered_price(scripts: Iterable[str]) -> str | None:
    for entity in _entities(scripts):
        for offer in _objects(entity.get("offers")):
            price, currency = offer.get("price", offer.get("lowPrice")), offer.get("priceCurrency")
            if isinstance(price, str | int | float) and isinstance(currency, str) and price != "":
                return f"{price} {currency}"[:40]
    return None


def _entities(scripts: Iterable[str]) -> Iterator[Mapping[str, Any]]:
    """Only the outer ones: those inside are reviews, comments and related articles."""
    for script in scripts:
        try:
            value = json.loads(script.strip().removeprefix("<!--").removesuffix("-->").rstrip("; \n"), strict=False)
        except (ValueError, RecursionError):
            continue
        for outer in _objects(value):
            for entity in (outer, *_objects(outer.get("@graph"))):
                main = entity.get("mainEntity")
                yield from (each for each in (entity, *([main] if isinstance(main, dict) else [])) if _types(each))


def _objects(value: object) -> list[Mapping[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _types(entity: Mapping[str, Any]) -> list[str]:
    kinds = entity.get("@type")
    return [
        each.rpartition("/")[2] for each in (kinds if isinstance(kinds, list) else [kinds]) if isinstance(each, str)
    ]
