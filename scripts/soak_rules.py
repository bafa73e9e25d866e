"""The rules of gomoku and Othello, for replaying the soak's games.

They are written from the rules alone, and share no code or table with the simulator.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

Cell = tuple[int, int]
BLACK, WHITE = 0, 1
DRAW = 2
LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


class IllegalMove(Exception):
    """A move that the game does not allow."""


def cell_of(name: str) -> Cell:
    """Returns the column and the row of a name such as `c10`, both from 1."""
    return ord(name[0]) - ord("a") + 1, int(name[1:])


@dataclass
class Gomoku:
    """A game of so many in a row, under `freestyle`, `standard` or `renju`."""

    columns: int
    rows: int
    needed: int
    rule: str
    stones: dict[Cell, int] = field(default_factory=dict)

    def play(self, cell: Cell, side: int) -> int | None:
        """Places a stone, and returns the winner or `DRAW` if that ends the game."""
        if not self.is_free(cell):
            raise IllegalMove(f"{cell} is not a free cell")
        wins, loses = self.wins(cell, side), side == BLACK and self.is_foul(cell)
        self.stones[cell] = side
        if wins or loses:
            return side if wins else WHITE
        free = [(x, y) for x in range(1, self.columns + 1) for y in range(1, self.rows + 1)]
        free = [other for other in free if other not in self.stones]
        if side == WHITE and free and all(self.is_foul(other) for other in free):
            return WHITE if any(self.wins(other, WHITE) for other in free) else DRAW
        return None if free else DRAW

    def is_free(self, cell: Cell) -> bool:
        """Whether the cell is on the board and empty."""
        x, y = cell
        return 1 <= x <= self.columns and 1 <= y <= self.rows and cell not in self.stones

    def run(self, cell: Cell, line: Cell, side: int) -> list[Cell]:
        """The unbroken row, in order, that a stone on this cell would be part of."""
        cells = [cell]
        for dx, dy in (line, (-line[0], -line[1])):
            x, y = cell[0] + dx, cell[1] + dy
            while self.stones.get((x, y)) == side:
                cells.append((x, y))
                x, y = x + dx, y + dy
        return sorted(cells)

    def wins(self, cell: Cell, side: int) -> bool:
        """Whether a stone on this cell would win."""
        lengths = [len(self.run(cell, line, side)) for line in LINES]
        is_exact = self.rule == "standard" or (self.rule == "renju" and side == BLACK)
        return self.needed in lengths if is_exact else max(lengths) >= self.needed

    def is_foul(self, cell: Cell) -> bool:
        """Whether Renju forbids this free cell to Black."""
        if self.rule != "renju" or self.wins(cell, BLACK):
            return False
        if any(len(self.run(cell, line, BLACK)) > 5 for line in LINES):
            return True
        self.stones[cell] = BLACK
        fours = [len({four for four, _ in self.fours(cell, line)}) for line in LINES]
        threes = (self.is_three(cell, line) for line, count in zip(LINES, fours) if count == 0)
        is_foul = sum(fours) > 1 or sum(threes) > 1
        del self.stones[cell]
        return is_foul

    def nearby(self, cell: Cell, line: Cell) -> Iterator[Cell]:
        """The free cells of a line that could share a five with this cell."""
        cells = ((cell[0] + step * line[0], cell[1] + step * line[1]) for step in range(-4, 5))
        return filter(self.is_free, cells)

    def fours(self, stone: Cell, line: Cell) -> list[tuple[frozenset[Cell], Cell]]:
        """Each four of Black's through this stone, once for each cell that makes it a five."""
        fives = ((self.run(gap, line, BLACK), gap) for gap in self.nearby(stone, line))
        return [
            (frozenset(five) - {gap}, gap)
            for five, gap in fives
            if len(five) == 5 and stone in five
        ]

    def is_three(self, stone: Cell, line: Cell) -> bool:
        """Whether a legal move, which makes no five, turns this line into a straight four."""
        for gap in list(self.nearby(stone, line)):
            self.stones[gap] = BLACK
            fours = [four for four, _ in self.fours(stone, line) if gap in four]
            del self.stones[gap]
            is_straight = len(fours) > len(set(fours))
            if is_straight and not self.wins(gap, BLACK) and not self.is_foul(gap):
                return True
        return False


class Othello:
    """A game of Othello, in which passes are not written."""

    def __init__(self) -> None:
        self.discs = {(5, 4): BLACK, (4, 5): BLACK, (4, 4): WHITE, (5, 5): WHITE}
        self.to_move = BLACK

    def flips(self, cell: Cell, side: int) -> list[Cell]:
        """The discs that a move on this cell would turn."""
        turned: list[Cell] = []
        if cell in self.discs:
            return turned
        for dx, dy in LINES + [(-dx, -dy) for dx, dy in LINES]:
            row, x, y = [], cell[0] + dx, cell[1] + dy
            while self.discs.get((x, y)) == 1 - side:
                row.append((x, y))
                x, y = x + dx, y + dy
            if self.discs.get((x, y)) == side:
                turned += row
        return turned

    def count(self, side: int) -> int:
        """The number of one side's discs."""
        return list(self.discs.values()).count(side)

    def play(self, cell: Cell) -> int | None:
        """Plays the next move, and returns the winner or `DRAW` if that ends the game."""
        turned = self.flips(cell, self.to_move)
        if not turned:
            raise IllegalMove(f"{cell} flips nothing")
        self.discs.update(dict.fromkeys([cell, *turned], self.to_move))
        for side in (1 - self.to_move, self.to_move):
            if any(self.flips((x, y), side) for x in range(1, 9) for y in range(1, 9)):
                self.to_move = side
                return None
        lead = self.count(BLACK) - self.count(WHITE)
        return DRAW if lead == 0 else BLACK if lead > 0 else WHITE
