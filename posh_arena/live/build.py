"""From a request to a match or a schedule. This runs the user's code, so only a worker calls it."""

from pathlib import Path

from msgspec.structs import replace

from posh import load_plan, parse_plan
from posh_arena.libraries import read_libraries
from posh_arena.live.protocol import Compare, Request
from posh_arena.match.build import arrange
from posh_arena.match.model import LoadedContender, Match
from posh_arena.registry import find_map, find_plan, world_code
from posh_arena.tournament.schedule import Schedule, Side, world_of


def match_for(request: Request) -> Match:
    like, player = request.like, request.player
    if like is None:
        plan = parse_plan(request.text, request.file)
        return arrange(
            plan,
            request.vs,
            world=request.world,
            map=request.map,
            seed=request.seed,
            libraries=request.libraries,
        )[0]
    if request.world and (code := world_code(request.world)):
        like = replace(like, world_code=code)
    kind, contenders, races = world_of(like), list(like.contenders), list(like.setup.races)
    contenders[player] = replace(
        contenders[player], text=request.text, libraries=read_libraries(request.libraries)
    )
    if request.vs:
        other = load_plan(find_plan(request.vs))
        contenders[1 - player] = LoadedContender(Path(other.file).stem, other.file, other.text)
        races[1 - player] = kind.race_of(other, like.setup.rules)
    place = find_map(kind, request.map) if request.map else like.setup.map
    setup = replace(like.setup, seed=request.seed, map=place, races=tuple(races))
    return replace(like, setup=setup, contenders=tuple(contenders), interventions=())


def schedule_for(command: Compare) -> Schedule:
    """The edited plan and the saved one, each in the match that the debugger would play, on many seeds."""
    request = command.edited
    match = match_for(request)
    sides = [Side(*pair) for pair in zip(match.contenders, match.setup.races, strict=True)]
    ours = sides.pop(request.player)
    parse_plan(command.saved, f"the saved {Path(request.file).name}")
    versions = [
        replace(ours, entrant=replace(ours.entrant, name=name, text=text))
        for name, text in (("edited", request.text), ("saved", command.saved))
    ]
    venue, opponent = (
        replace(match, contenders=(), setup=replace(match.setup, races=())),
        2 if sides else None,
    )
    pairings = ((0, opponent), (1, opponent))
    return Schedule((venue,), (*versions, *sides), 2, pairings, command.matches, request.seed)
