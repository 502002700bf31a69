"""Small scenarios that each make one point."""

from itertools import product

from mpe_core.examples.figures import coin, numbered, straight
from mpe_core.scenario.document import Layer, Outcome, Policy, Scenario, ending


def recommender() -> Scenario:
    layers: tuple[Layer, ...] = (
        {"visitor": {"greet": coin("new", "regular", 0.2)}},
        {
            "new": {"bestsellers": coin("keen", "bored", 0.6), "quiz": coin("keen", "bored", 0.4)},
            "regular": {"favourites": coin("keen", "bored", 0.7)},
        },
        {
            "keen": {"offer": coin("buys", "leaves", 0.6)},
            "bored": {"discount": coin("buys", "leaves", 0.35), "reminder": coin("buys", "leaves", 0.1)},
        },
        {"buys": ending(1), "leaves": ending()},
    )
    variants = product(("bestsellers", "quiz"), ("discount", "reminder"))
    # No policy is named D, which is the expected disagreement.
    return Scenario(layers, {k: {"new": a, "bored": b} for k, (a, b) in zip("ABCE", variants, strict=True)})


def near_twins(K: int, rare: float) -> Scenario:
    routes = {f"route {k + 1}": coin("on time", "late", round(0.2 + 0.5 * k / (K - 1), 6)) for k in range(K)}
    layers: tuple[Layer, ...] = (
        {"depot": {"leave": coin("storm", "clear", rare)}},
        {"storm": routes, "clear": {"motorway": coin("on time", "late", 0.55)}},
        {"on time": ending(1), "late": ending()},
    )
    return Scenario(layers, numbered([{"storm": route} for route in routes]))


def strangers(K: int) -> Scenario:
    rooms = range(1, K + 1)
    prizes = {k: round(0.2 + 0.6 * k / (K + 1), 3) for k in rooms}
    layers: tuple[Layer, ...] = (
        {"hall": {f"door {k}": straight(f"room {k}") for k in rooms}},
        {
            f"room {k}": {"search": (Outcome(None, p, 1), Outcome(None, round(1 - p, 3)))}
            for k, p in prizes.items()
        },
    )
    return Scenario(layers, numbered([{"hall": f"door {k}"} for k in rooms]))


def lottery(chance: float) -> Scenario:
    layers: tuple[Layer, ...] = (
        {"kiosk": {"save": (Outcome(None),), "ticket": (Outcome("draw", reward=-1),)}},
        {"draw": {"wait": coin("jackpot", "nothing", chance)}},
        {"jackpot": ending(50), "nothing": ending()},
    )
    policies: dict[str, Policy] = {
        "gambler": {"kiosk": "ticket"},
        "waverer": {"kiosk": {"save": 0.5, "ticket": 0.5}},
        "saver": {"kiosk": "save"},
    }
    return Scenario(layers, policies)


def funnel(phones: float, discount: float) -> Scenario:
    def goes_on(to: str, chance: float) -> tuple[Outcome, ...]:
        return (Outcome(to, chance), Outcome(None, round(1 - chance, 12)))

    # The share of visitors who fill a cart, on a phone and on a desktop.
    pages = {"classic": (0.38, 0.48), "video": (0.2, 0.56), "minimal": (0.45, 0.3)}
    layers: tuple[Layer, ...] = (
        {"visitor": {"arrive": coin("phone", "desktop", phones)}},
        {
            device: {page: goes_on("cart", chances[index]) for page, chances in pages.items()}
            for index, device in enumerate(("phone", "desktop"))
        },
        {"cart": {"full price": goes_on("pays", 0.5), "coupon": goes_on("pays less", 0.6)}},
        {"pays": ending(1), "pays less": ending(round(1 - discount, 12))},
    )
    variants = {page: (page, "full price") for page in pages}
    variants |= {f"{page} + coupon": (page, "coupon") for page in ("classic", "video")}
    return Scenario(
        layers,
        {name: {"phone": page, "desktop": page, "cart": cart} for name, (page, cart) in variants.items()},
    )
