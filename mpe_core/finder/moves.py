"""Random scenarios, and random changes to one. No move knows which claim it serves."""

from random import Random

from mpe_core.finder.compact import (
    Action,
    Arrow,
    Column,
    Compact,
    Node,
    SearchBounds,
    policy_count,
    put,
    tidy,
    with_action,
    with_arrows,
    with_node,
    with_policies,
    without_layer,
)

# No probability is below 1 / MOST_WEIGHT, so that every one reads well on an arrow.
MOST_WEIGHT = 12


def fresh(bounds: SearchBounds, rng: Random) -> Compact:
    """A short random scenario with two policies or more."""
    count, layers = rng.randint(2, bounds.policies), rng.randint(2, min(bounds.layers, 4))
    widths = [1, *(rng.randint(1, bounds.width) for _ in range(layers - 1)), 1]

    def node(onward: int) -> Node:
        actions = tuple(_action(onward, rng) for _ in range(rng.randint(1, count)))
        return Node(actions, tuple(rng.randrange(len(actions)) for _ in range(count)))

    mdp = tidy(tuple(tuple(node(widths[h + 1]) for _ in range(widths[h])) for h in range(layers)))
    return mdp if policy_count(mdp) > 1 else fresh(bounds, rng)


def neighbour(mdp: Compact, bounds: SearchBounds, rng: Random) -> Compact:
    """A tidy scenario within the bounds, with two policies or more, one or a few moves away."""
    while True:
        changed = mdp
        for _ in range(rng.choice((1, 1, 2, 3))):
            depth = rng.randrange(len(changed))
            changed = rng.choice(MOVES)(changed, depth, rng.randrange(len(changed[depth])), rng)
        changed = tidy(changed)
        weights = (sum(a.weight for a in action) for c in changed for node in c for action in node.actions)
        fits = bounds.holds(changed) and policy_count(changed) > 1 and max(weights) <= MOST_WEIGHT
        if fits and changed != mdp:
            return changed


def _onward(mdp: Compact, depth: int) -> int:
    return len(mdp[depth + 1]) if depth + 1 < len(mdp) else 1


def _action(onward: int, rng: Random) -> Action:
    """A sure step, a coin, or a fair die over the whole next layer."""
    targets = rng.choice(([rng.randrange(onward)], rng.choices(range(onward), k=2), list(range(onward))))
    return tuple(Arrow(to, int(rng.random() < 0.3)) for to in targets)


def _pick(mdp: Compact, depth: int, state: int, rng: Random) -> tuple[int, Action]:
    return rng.choice(list(enumerate(mdp[depth][state].actions)))


def _redraw_action(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    index, _ = _pick(mdp, depth, state, rng)
    return with_action(mdp, depth, state, index, _action(_onward(mdp, depth), rng))


def _change_arrow(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    index, action = _pick(mdp, depth, state, rng)
    place, arrow = rng.choice(list(enumerate(action)))
    turned = arrow._replace(to=rng.randrange(_onward(mdp, depth)))
    flipped = arrow._replace(reward=1 - arrow.reward)
    heavier = arrow._replace(weight=arrow.weight * rng.choice((2, 3)))
    dropped = [] if action[1:] else [turned]
    options = [[turned], [flipped], [heavier], [arrow, turned], [arrow, flipped], dropped]
    return with_action(mdp, depth, state, index, put(action, place, *rng.choice(options)))


def _switch(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """One policy plays another action, or a new one."""
    actions, plays = mdp[depth][state]
    actions = (*actions, _action(_onward(mdp, depth), rng))
    plays = put(plays, rng.randrange(len(plays)), rng.randrange(len(actions)))
    return with_node(mdp, depth, state, Node(actions, plays))


def _part(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """Every policy gets its own copy of the action that it plays."""
    actions, plays = mdp[depth][state]
    return with_node(mdp, depth, state, Node(tuple(actions[a] for a in plays), tuple(range(len(plays)))))


def _agree(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """All policies play one action."""
    _, action = _pick(mdp, depth, state, rng)
    return with_node(mdp, depth, state, Node((action,), (0,) * policy_count(mdp)))


def _add_policy(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """A copy of a policy, with an action of its own at one state."""
    count = policy_count(mdp)
    mdp = with_policies(mdp, [*range(count), rng.randrange(count)])
    actions, plays = mdp[depth][state]
    own = rng.choice((actions[plays[-1]], _action(_onward(mdp, depth), rng)))
    return with_node(mdp, depth, state, Node((*actions, own), (*plays[:-1], len(actions))))


def _drop_policy(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    everyone = tuple(range(policy_count(mdp)))
    return with_policies(mdp, put(everyone, rng.choice(everyone)) or everyone)


def _split_state(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """A copy of a state takes half of what flowed to it."""
    if depth == 0:
        return mdp
    copy = len(mdp[depth])

    def shared(action: Action) -> Action:
        halves = tuple(arrow._replace(to=copy) if arrow.to == state else arrow for arrow in action)
        return action + halves

    before = tuple(node._replace(actions=tuple(map(shared, node.actions))) for node in mdp[depth - 1])
    return put(put(mdp, depth, (*mdp[depth], mdp[depth][state])), depth - 1, before)


def _add_row(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """A state is split, and its copy leads along a new row of states to the end."""
    if depth == 0:
        return mdp
    plays = (0,) * policy_count(mdp)
    onward = [*map(len, mdp[depth + 1 :]), 0]
    rows = ((*column, Node(((Arrow(to),),), plays)) for column, to in zip(mdp[depth:], onward, strict=True))
    return (*_split_state(mdp, depth, state, rng)[:depth], *rows)


def _spread(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """Every action of a state becomes a fair die over the next layer."""
    actions, plays = mdp[depth][state]
    die = tuple(map(Arrow, range(_onward(mdp, depth))))
    return with_node(mdp, depth, state, Node((die,) * len(actions), plays))


def _deal(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """Across a layer, each policy moves up or down by its own number of rows."""
    width, count = _onward(mdp, depth), policy_count(mdp)
    shifts = tuple(shift % width for shift in rng.sample(range(count), count))
    column = tuple(
        Node(tuple((Arrow((row + shift) % width),) for shift in range(width)), shifts)
        for row in range(len(mdp[depth]))
    )
    return put(mdp, depth, column)


def _corridor(mdp: Compact, depth: int) -> Column:
    """A layer as wide as this one, in which everybody walks straight on."""
    plays = (0,) * policy_count(mdp)
    return tuple(Node(((Arrow(to),),), plays) for to in range(len(mdp[depth])))


def _stretch(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    return put(mdp, depth, *[_corridor(mdp, depth)] * rng.randint(1, 3), mdp[depth])


def _straighten(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """From one layer on there are only corridors. Some rows pay at their end."""
    corridor = _corridor(mdp, depth)
    last = with_arrows(corridor, lambda _: Arrow(0, rng.randrange(2)))
    return (*mdp[:depth], *[corridor] * (len(mdp) - depth - 1), last)


def _start_later(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """A fair die over one layer takes the place of all that came before it."""
    die = tuple(map(Arrow, range(len(mdp[depth]))))
    return ((Node((die,), (0,) * policy_count(mdp)),), *mdp[depth:])


def _repeat_layer(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    column = mdp[depth]
    return put(mdp, depth, with_arrows(column, lambda a: a._replace(to=a.to % len(column))), column)


def _skip_layer(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    exits = [rng.choice(rng.choice(node.actions)).to for node in mdp[depth]]
    return without_layer(mdp, depth, exits) if len(mdp) > 1 else mdp


def _pay_row(mdp: Compact, depth: int, state: int, rng: Random) -> Compact:
    """From one layer on, one row of states pays on every arrow, or on none."""
    reward = rng.randrange(2)
    for layer in range(depth, len(mdp)):
        if state < len(mdp[layer]):
            (node,) = with_arrows((mdp[layer][state],), lambda arrow: arrow._replace(reward=reward))
            mdp = with_node(mdp, layer, state, node)
    return mdp


_FINE = (
    _redraw_action,
    _change_arrow,
    _change_arrow,
    _switch,
    _agree,
    _drop_policy,
    _split_state,
    _spread,
    _repeat_layer,
    _skip_layer,
    _pay_row,
)
# These change the shape of a scenario. They gain the most for a try, so they are picked more often.
_BOLD = (_deal, _stretch, _straighten, _start_later, _add_row, _part, _add_policy)
MOVES = _FINE + 3 * _BOLD
