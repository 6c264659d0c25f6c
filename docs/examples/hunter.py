#!/usr/bin/env python3
"""Plays Sallyport's shooter until it scores a kill. docs/protocol.md explains every byte.

Usage: hunter.py URL, such as 'http://localhost:8080/create?bots=2&skill=easy' or a room's invite link.
"""

import asyncio
import math
import re
import struct
import sys
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from websockets.client import connect
from websockets.exceptions import WebSocketException

VERSION, NAME = 1, b"hunter"
HELLO, WELCOME, REJECT, INPUT, SNAPSHOT, EVENTS = 1, 2, 3, 4, 5, 6
KILL, HINT = 5, 7  # kinds of event
SEATS, NO_SEAT = 8, 255
FIRST_WALL = 128  # cells from here up are walls
REACH = 8  # in cells: near enough to hit somebody who moves, without leading the shot

Cell = tuple[int, int]
Point = tuple[float, float]  # in cells


class Reader:
    """Takes fields from the front of a message."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, layout: str) -> tuple[Any, ...]:
        fields = struct.Struct("<" + layout)
        head, self.rest = self.rest[:fields.size], self.rest[fields.size:]
        return fields.unpack(head)

    def string(self) -> bytes:
        (length,) = self.take("B")
        return bytes(self.take(f"{length}s")[0])


class Arena:
    """The floor plan, from the start of the shooter's setup."""

    def __init__(self, setup: Reader) -> None:
        setup.string()  # the theme
        width, height = setup.take("BB")
        cells = setup.take(f"{width * height}B")
        self.floor = {(i % width, i // width) for i, cell in enumerate(cells) if cell < FIRST_WALL}

    def is_clear(self, a: Point, b: Point) -> bool:
        """Whether the line from a to b misses every wall, looking 16 times in each cell."""
        n = int(math.dist(a, b) * 16) + 1
        return all(cell_at((a[0] + (b[0] - a[0]) * i / n, a[1] + (b[1] - a[1]) * i / n)) in self.floor
                   for i in range(n))

    def waypoint(self, start: Point, goal: Point) -> Point:
        """The middle of the next cell on a shortest way, found by searching back from the goal."""
        frontier, seen = deque([cell_at(goal)]), {cell_at(goal)}
        while frontier:
            x, y = frontier.popleft()
            neighbours = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & self.floor - seen
            if cell_at(start) in neighbours:
                return x + 0.5, y + 0.5
            seen |= neighbours
            frontier.extend(neighbours)
        return goal


def cell_at(point: Point) -> Cell:
    return int(point[0]), int(point[1])


def command(start: Point, toward: Point, forward: bool, fire: bool) -> bytes:
    turns = math.atan2(toward[1] - start[1], toward[0] - start[0]) / math.tau
    return struct.pack("<bbHhBB", forward, 0, round(turns * 65536) % 65536, 0, fire, 0)


@dataclass
class Match:
    """All that the client knows. Each Welcome starts a new one."""

    seat: int
    epoch: int
    arena: Arena
    number: int = 0  # of the last command made
    rivals: dict[int, Point] = field(default_factory=dict)  # where each seat was last seen or hinted at

    @classmethod
    def from_welcome(cls, welcome: Reader) -> "Match":
        _version, seat, _tick, _token, _features, epoch = welcome.take("HBI16sIB")
        _name, game, _mode, _arena = (welcome.string() for _ in range(4))
        if game != b"shooter":
            sys.exit(f"This room plays {game.decode()!r}, not the shooter.")
        if seat == NO_SEAT:
            sys.exit("A spectator cannot hunt.")
        return cls(seat, epoch, Arena(welcome))

    def decide(self, state: Reader) -> bytes:
        """Makes a command: shoot at the nearest rival, or walk until that is possible."""
        _time, _gone, present = state.take("IQH")
        living: dict[int, Point] = {}  # those whom the server does not hide
        for seat in (seat for seat in range(SEATS) if present >> seat & 1):
            x, y, _yaw, _pitch, health, _bits = state.take("HHHhBB")
            if health > 0:
                living[seat] = x / 256, y / 256
        me = living.pop(self.seat, None)
        self.rivals |= living
        if me is None or not self.rivals:
            return bytes(8)  # stand still: the dead come back by themselves, and a hint will come
        _distance, seat, rival = min((math.dist(me, at), seat, at) for seat, at in self.rivals.items())
        if seat in living and math.dist(me, rival) <= REACH and self.arena.is_clear(me, rival):
            return command(me, rival, forward=False, fire=True)
        if cell_at(me) == cell_at(rival):
            del self.rivals[seat]  # they have moved on
        return command(me, self.arena.waypoint(me, rival), forward=True, fire=False)

    def answer(self, snapshot: Reader) -> bytes:
        """Makes the Input for a Snapshot. One comes every second tick, so it gets two commands."""
        tick, _applied, _queued, frozen = snapshot.take("IIB?")
        commands = [] if frozen else [b"\xff" + self.decide(snapshot)] * 2  # mask 255: all 8 bytes follow
        self.number += len(commands)
        header = struct.pack("<BBHHHB", INPUT, self.epoch, tick % 65536, 0, self.number % 65536, len(commands))
        return header + b"".join(commands)

    def follow(self, events: Reader) -> int | None:
        """Takes in the hints, and returns the seat of a rival whom these events say that we killed."""
        while events.rest:
            events.take("I")  # the tick
            kind, *fields = events.string()
            if kind == HINT and fields[0] != self.seat:
                self.rivals[fields[0]] = fields[1] + 0.5, fields[2] + 0.5
            if kind == KILL and fields[0] != self.seat and fields[1] == self.seat:
                return fields[0]
        return None


async def hunt(url: str) -> None:
    async with connect(re.sub("^http", "ws", url)) as socket:
        await socket.send(struct.pack("<BHB", HELLO, VERSION, len(NAME)) + NAME + b"\0")  # and no token
        while True:
            data = await socket.recv()
            assert isinstance(data, bytes)
            kind, message = data[0], Reader(data[1:])
            if kind == REJECT:
                message.take("B")  # the reason
                sys.exit(f"The server says: {message.string().decode()!r}")
            elif kind == WELCOME:
                match = Match.from_welcome(message)
            elif kind == SNAPSHOT:
                await socket.send(match.answer(message))
            elif kind == EVENTS and (victim := match.follow(message)) is not None:
                print(f"Seat {match.seat} killed seat {victim}.")
                return


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        asyncio.run(hunt(sys.argv[1]))
    except (OSError, WebSocketException) as error:
        sys.exit(f"The connection failed: {error}")
