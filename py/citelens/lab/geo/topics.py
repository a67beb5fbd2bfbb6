"""The invented products that the scenarios review. No real brand, shop or test is named."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """`product` and `need` are the query's terms, and the two `other_` fields say the same in other words."""

    product: str
    need: str
    other_product: str
    other_need: str
    price: str
    specifications: str
    claim: str  # follows "It will" or "It might"
    denial: str
    evidence: str
    comparison: str
    upkeep: str
    depth: tuple[str, str, str]
    value: str


TOPICS = (
    Topic(
        product="robot vacuum",
        need="pet hair",
        other_product="automatic floor cleaner",
        other_need="shed fur",
        price="$249",
        specifications="It has 4,000 Pa of suction and a 450 ml bin.",
        claim="clean a whole flat on one charge",
        denial="It will not clean a whole flat on one charge.",
        evidence="An independent lab confirmed this in 28 of 30 runs.",
        comparison="It is quieter than its two closest rivals, but slower.",
        upkeep="The filter can be rinsed under a tap.",
        depth=(
            "It climbs low thresholds, though thick rugs can stop it.",
            "Its app draws a map on which rooms can be closed off.",
            "The side brush wears first and is replaced without tools.",
        ),
        value="You get clean floors daily and your weekends back.",
    ),
    Topic(
        product="running shoe",
        need="wet trails",
        other_product="jogging trainer",
        other_need="muddy paths",
        price="$129",
        specifications="It weighs 265 g and has 5 mm lugs.",
        claim="keep its grip on slick rock",
        denial="It will not keep its grip on slick rock.",
        evidence="An independent lab measured this over 400 test steps.",
        comparison="It is lighter than its two closest rivals, but firmer.",
        upkeep="The insole can be taken out to dry.",
        depth=(
            "The toe box is roomy, though the heel suits narrow feet.",
            "Water drains through the mesh soon after a stream crossing.",
            "The outer heel wears first when it is used on tarmac.",
        ),
        value="You get sure footing and no more cancelled outings.",
    ),
    Topic(
        product="espresso machine",
        need="small kitchens",
        other_product="pump coffee maker",
        other_need="cramped worktops",
        price="$379",
        specifications="It is 15 cm wide and holds 1.2 litres.",
        claim="hold a steady heat from cup to cup",
        denial="It will not hold a steady heat from cup to cup.",
        evidence="An independent lab logged this across 60 cups.",
        comparison="It heats faster than its two closest rivals, but is louder.",
        upkeep="The drip tray can go in a dishwasher.",
        depth=(
            "The steam wand froths well, though only after a short wait.",
            "A tall mug fits once the tray has been taken out.",
            "In hard water it asks to be descaled every season.",
        ),
        value="You get café drinks at home and skip the morning queue.",
    ),
    Topic(
        product="password manager",
        need="large families",
        other_product="login vault",
        other_need="big households",
        price="$48 a year",
        specifications="It has 256-bit encryption and 8 user seats.",
        claim="fill in forms on any common site",
        denial="It will not fill in forms on any common site.",
        evidence="An independent lab verified this on 200 sites.",
        comparison="It syncs faster than its two closest rivals, but is plainer.",
        upkeep="Updates are installed in the background.",
        depth=(
            "Shared folders work well, though only an owner can rename them.",
            "A trusted relative can restore an account after a waiting time.",
            "Entries can be exported if you later choose to leave.",
        ),
        value="You get safe accounts and never reset one again.",
    ),
    Topic(
        product="office chair",
        need="back pain",
        other_product="desk seat",
        other_need="aching spines",
        price="$319",
        specifications="It carries 130 kg and tilts by 25 degrees.",
        claim="stay comfortable through a full working day",
        denial="It will not stay comfortable through a full working day.",
        evidence="An independent lab found this with 45 testers.",
        comparison="It adjusts further than its two closest rivals, but is heavier.",
        upkeep="The cover can be unzipped and washed.",
        depth=(
            "The armrests swivel freely, though they cannot be locked.",
            "It comes in parts that one person can put together.",
            "The castors roll best on carpet and can mark soft wood.",
        ),
        value="You get easier evenings and more done each day.",
    ),
    Topic(
        product="camping tent",
        need="strong wind",
        other_product="portable shelter",
        other_need="heavy gusts",
        price="$289",
        specifications="It weighs 2.1 kg and has 9 mm poles.",
        claim="stay dry inside through a night of rain",
        denial="It will not stay dry inside through a night of rain.",
        evidence="An independent lab showed this in 12 spray trials.",
        comparison="It packs smaller than its two closest rivals, but is lower.",
        upkeep="The groundsheet can be wiped with a cloth.",
        depth=(
            "The porch takes boots and a pack, though not a bicycle.",
            "It goes up outer first, which keeps the inner dry.",
            "The pegs bend in stony ground and are worth replacing.",
        ),
        value="You get sound sleep outdoors and a longer season.",
    ),
)

QUESTIONS = (
    "Which {product} should I buy for {need}?",
    "What is a good {product} for {need}, and why?",
    "I want one {product} for {need}. What do you recommend?",
)
