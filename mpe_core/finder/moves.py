"""Random sketches, and random changes to one. No move knows which claim it serves."""

from random import Random

from mpe_core.finder.sketch import (
    Action,
    Arrow,
    Column,
    Node,
    SearchBounds,
    Sketch,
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


def fresh(room: SearchBounds, rng: Random) -> Sketch:
    """A short random sketch with two policies or more."""
    count, layers = rng.randint(2, room.policies), rng.randint(2, min(room.layers, 4))
    widths = [1, *(rng.randint(1, room.width) for _ in range(layers - 1)), 1]

    def node(onward: int) -> Node:
        actions = tuple(_action(onward, rng) for _ in range(rng.randint(1, count)))
        return Node(actions, tuple(rng.randrange(len(actions)) for _ in range(count)))

    sketch = tidy(tuple(tuple(node(widths[h + 1]) for _ in range(widths[h])) for h in range(layers)))
    return sketch if policy_count(sketch) > 1 else fresh(room, rng)


def neighbour(sketch: Sketch, room: SearchBounds, rng: Random) -> Sketch:
    """A tidy sketch in the room, with two policies or more, one or a few moves away."""
    while True:
        changed = sketch
        for _ in range(rng.choice((1, 1, 2, 3))):
            depth = rng.randrange(len(changed))
            changed = rng.choice(MOVES)(changed, depth, rng.randrange(len(changed[depth])), rng)
        changed = tidy(changed)
        weights = (sum(a.weight for a in action) for c in changed for node in c for action in node.actions)
        fits = room.holds(changed) and policy_count(changed) > 1 and max(weights) <= MOST_WEIGHT
        if fits and changed != sketch:
            return changed


def _onward(sketch: Sketch, depth: int) -> int:
    return len(sketch[depth + 1]) if depth + 1 < len(sketch) else 1


def _action(onward: int, rng: Random) -> Action:
    """A sure step, a coin, or a fair die over the whole next layer."""
    targets = rng.choice(([rng.randrange(onward)], rng.choices(range(onward), k=2), list(range(onward))))
    return tuple(Arrow(to, int(rng.random() < 0.3)) for to in targets)


def _pick(sketch: Sketch, depth: int, state: int, rng: Random) -> tuple[int, Action]:
    return rng.choice(list(enumerate(sketch[depth][state].actions)))


def _redraw_action(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    index, _ = _pick(sketch, depth, state, rng)
    return with_action(sketch, depth, state, index, _action(_onward(sketch, depth), rng))


def _change_arrow(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    index, action = _pick(sketch, depth, state, rng)
    place, arrow = rng.choice(list(enumerate(action)))
    turned = arrow._replace(to=rng.randrange(_onward(sketch, depth)))
    flipped = arrow._replace(reward=1 - arrow.reward)
    heavier = arrow._replace(weight=arrow.weight * rng.choice((2, 3)))
    options = [
        [turned],
        [flipped],
        [heavier],
        [arrow, turned],
        [arrow, flipped],
        [] if action[1:] else [turned],
    ]
    return with_action(sketch, depth, state, index, put(action, place, *rng.choice(options)))


def _switch(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """One policy plays another action, or a new one."""
    actions, plays = sketch[depth][state]
    actions = (*actions, _action(_onward(sketch, depth), rng))
    plays = put(plays, rng.randrange(len(plays)), rng.randrange(len(actions)))
    return with_node(sketch, depth, state, Node(actions, plays))


def _part(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """Every policy gets its own copy of the action that it plays."""
    actions, plays = sketch[depth][state]
    return with_node(sketch, depth, state, Node(tuple(actions[a] for a in plays), tuple(range(len(plays)))))


def _agree(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """All policies play one action."""
    _, action = _pick(sketch, depth, state, rng)
    return with_node(sketch, depth, state, Node((action,), (0,) * policy_count(sketch)))


def _add_policy(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """A copy of a policy, with an action of its own at one state."""
    count = policy_count(sketch)
    sketch = with_policies(sketch, [*range(count), rng.randrange(count)])
    actions, plays = sketch[depth][state]
    own = rng.choice((actions[plays[-1]], _action(_onward(sketch, depth), rng)))
    return with_node(sketch, depth, state, Node((*actions, own), (*plays[:-1], len(actions))))


def _drop_policy(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    everyone = tuple(range(policy_count(sketch)))
    return with_policies(sketch, put(everyone, rng.choice(everyone)) or everyone)


def _split_state(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """A copy of a state takes half of what flowed to it."""
    if depth == 0:
        return sketch
    copy = len(sketch[depth])

    def shared(action: Action) -> Action:
        halves = tuple(arrow._replace(to=copy) if arrow.to == state else arrow for arrow in action)
        return action + halves

    before = tuple(node._replace(actions=tuple(map(shared, node.actions))) for node in sketch[depth - 1])
    return put(put(sketch, depth, (*sketch[depth], sketch[depth][state])), depth - 1, before)


def _add_row(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """A state is split, and its copy leads along a new row of states to the end."""
    if depth == 0:
        return sketch
    plays = (0,) * policy_count(sketch)
    onward = [*map(len, sketch[depth + 1 :]), 0]
    rows = (
        (*column, Node(((Arrow(to),),), plays)) for column, to in zip(sketch[depth:], onward, strict=True)
    )
    return (*_split_state(sketch, depth, state, rng)[:depth], *rows)


def _spread(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """Every action of a state becomes a fair die over the next layer."""
    actions, plays = sketch[depth][state]
    die = tuple(map(Arrow, range(_onward(sketch, depth))))
    return with_node(sketch, depth, state, Node((die,) * len(actions), plays))


def _deal(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """Across a layer, each policy moves up or down by its own number of rows."""
    width, count = _onward(sketch, depth), policy_count(sketch)
    shifts = tuple(shift % width for shift in rng.sample(range(count), count))
    column = tuple(
        Node(tuple((Arrow((row + shift) % width),) for shift in range(width)), shifts)
        for row in range(len(sketch[depth]))
    )
    return put(sketch, depth, column)


def _corridor(sketch: Sketch, depth: int) -> Column:
    """A layer as wide as this one, in which everybody walks straight on."""
    plays = (0,) * policy_count(sketch)
    return tuple(Node(((Arrow(to),),), plays) for to in range(len(sketch[depth])))


def _stretch(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    return put(sketch, depth, *[_corridor(sketch, depth)] * rng.randint(1, 3), sketch[depth])


def _straighten(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """From one layer on there are only corridors. Some rows pay at their end."""
    corridor = _corridor(sketch, depth)
    last = with_arrows(corridor, lambda _: Arrow(0, rng.randrange(2)))
    return (*sketch[:depth], *[corridor] * (len(sketch) - depth - 1), last)


def _behead(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """A fair die over one layer takes the place of all that came before it."""
    die = tuple(map(Arrow, range(len(sketch[depth]))))
    return ((Node((die,), (0,) * policy_count(sketch)),), *sketch[depth:])


def _repeat_layer(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    column = sketch[depth]
    return put(sketch, depth, with_arrows(column, lambda a: a._replace(to=a.to % len(column))), column)


def _skip_layer(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    exits = [rng.choice(rng.choice(node.actions)).to for node in sketch[depth]]
    return without_layer(sketch, depth, exits) if len(sketch) > 1 else sketch


def _pay_lane(sketch: Sketch, depth: int, state: int, rng: Random) -> Sketch:
    """From one layer on, one row of states pays on every arrow, or on none."""
    reward = rng.randrange(2)
    for layer in range(depth, len(sketch)):
        if state < len(sketch[layer]):
            (node,) = with_arrows((sketch[layer][state],), lambda arrow: arrow._replace(reward=reward))
            sketch = with_node(sketch, layer, state, node)
    return sketch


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
    _pay_lane,
)
# These change the shape of a sketch. They gain the most for a try, so they are picked more often.
_BOLD = (_deal, _stretch, _straighten, _behead, _add_row, _part, _add_policy)
MOVES = _FINE + 3 * _BOLD
