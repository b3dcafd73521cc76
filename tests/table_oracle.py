"""Rule tables by trying everything: each line, each value of its variables, each symmetry.

It is slow and plain, and shares no code with the product.
"""

from dataclasses import dataclass
from itertools import permutations, product

N, NE, E, SE, S, SW, W, NW = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
NEIGHBOURS = {
    "vonNeumann": [N, E, S, W],
    "Moore": [N, NE, E, SE, S, SW, W, NW],
    "hexagonal": [N, E, SE, S, W, NW],
    "oneDimensional": [W, E],
}
SYMMETRIES = {
    "vonNeumann": "none rotate4 rotate4reflect reflect_horizontal permute",
    "Moore": "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    "hexagonal": "none rotate2 rotate3 rotate6 rotate6reflect permute",
    "oneDimensional": "none reflect permute",
}
KINDS = [(name, symmetry) for name, listed in SYMMETRIES.items() for symmetry in listed.split()]


@dataclass
class Table:
    states: int
    neighbourhood: str
    symmetry: str
    variables: dict[str, list[int]]
    lines: list[list[str | int]]

    def text(self, name="Mine"):
        rows = [f"@RULE {name}", "@TABLE", f"n_states:{self.states}"]
        rows += [f"neighborhood:{self.neighbourhood}", f"symmetries:{self.symmetry}"]
        rows += [f"var {word}={{{_listed(states)}}}" for word, states in self.variables.items()]
        return "\n".join([*rows, *map(_listed, self.lines), ""])

    def outcome(self, cell, around):
        around = tuple(around)
        for line in self.lines:
            bound = sorted((word for word in self.variables if line.count(word) > 1), reverse=True)
            for values in product(*(self.variables[word] for word in bound)):
                allowed = self.variables | {w: [v] for w, v in zip(bound, values, strict=True)}
                own, *others, result = (allowed.get(word, [word]) for word in line)
                if cell in own and self._fit(around, others):
                    return result[0]
        return cell

    def _fit(self, around, allowed):
        return any(
            all(state in states for state, states in zip(image, allowed, strict=True))
            for image in self._images(around)
        )

    def _images(self, ring):
        if self.symmetry == "permute":
            return set(permutations(ring))
        if self.symmetry == "reflect":
            return [ring, ring[::-1]]
        turns = int(self.symmetry[6]) if self.symmetry.startswith("rotate") else 1
        images = [ring[n:] + ring[:n] for n in range(0, len(ring), len(ring) // turns)]
        mirrored = [image[:1] + image[:0:-1] for image in images]
        return images + mirrored if "reflect" in self.symmetry else images

    def evolve(self, states, generations=1, size=None, wrap=True):
        """On a dictionary of each cell that is not 0. With no size the grid is the plane."""
        steps = NEIGHBOURS[self.neighbourhood]
        known = {}

        def seen(x, y):
            return states.get((x % size[0], y % size[1]) if size and wrap else (x, y), 0)

        for _ in range(generations):
            near = {(x + dx, y + dy) for x, y in states for dx, dy in [(0, 0), *steps]}
            following = {}
            for x, y in product(*map(range, size)) if size else near:
                block = seen(x, y), tuple(seen(x + dx, y + dy) for dx, dy in steps)
                if block not in known:
                    known[block] = self.outcome(*block)
                following[x, y] = known[block]
            states = {cell: state for cell, state in following.items() if state}
        return states


def _listed(words):
    return ",".join(map(str, words))


def random_table(random, neighbourhood, symmetry, states=3, fills_space=False):
    """A lively one, with variables that are bound and that are not, in a shuffled order."""
    count = len(NEIGHBOURS[neighbourhood])
    variables = {f"any{n}": list(range(states)) for n in range(count)}
    variables |= {word: random.sample(range(states), 2) for word in "ab"}
    lines = [[0] * (count + 1) + [1 if fills_space else 0]]
    for _ in range(8):
        cells = [random.randrange(states), *(f"any{n}" for n in range(count))]
        for place in random.sample(range(count + 1), min(count, random.randint(1, 4))):
            cells[place] = random.choice(["a", "a", "b", *range(states)])
        outcomes = [*range(states), *(word for word in cells if word in ("a", "b"))]
        lines.append([*cells, random.choice(outcomes)])
    return Table(states, neighbourhood, symmetry, variables, lines)


def ant():
    """Langton's ant. 0 and 1 are the colours; 2 to 5 are the ant on 0, facing N, E, S and W, and
    6 to 9 are the ant on 1. It turns right on 0 and left on 1, flips the cell, and steps on.
    """
    variables = {word: [0, 1] for word in "nesw"}
    lines = []
    for colour, facing in product((0, 1), range(4)):
        state = 2 + 4 * colour + facing
        heading = (facing + (-1 if colour else 1)) % 4
        lines.append([state, *"nesw", 1 - colour])
        around = [*"nesw"]
        around[(heading + 2) % 4] = state
        lines += [[ground, *around, 2 + 4 * ground + heading] for ground in (0, 1)]
    return Table(10, "vonNeumann", "none", variables, lines)


def tree_text(outcome, states, neighbours, name="Mine"):
    """The ``@TREE`` of a function of a dictionary from each place to its state."""
    order = [N, W, E, S, (0, 0)] if neighbours == 4 else [NW, NE, SW, SE, N, W, E, S, (0, 0)]
    nodes = {}

    def node(read):
        if len(read) == len(order):
            return outcome(dict(zip(order, read, strict=True)))
        links = (node([*read, state]) for state in range(states))
        return nodes.setdefault((len(order) - len(read), *links), len(nodes))

    node([])
    rows = [f"@RULE {name}", "@TREE", f"num_states={states}", f"num_neighbors={neighbours}"]
    rows += [f"num_nodes={len(nodes)}", *(" ".join(map(str, row)) for row in nodes)]
    return "\n".join([*rows, ""])
