"""A small recording whose names and notes look like markup, and a review of it with a part of every kind."""

from msgspec.structs import replace

from posh import Agent, Behaviour, action, draw_point, note, parse_plan, sense
from posh.world.review import BuildStep, Fight
from posh_arena import Entity, Finding, Frame, record, review_match
from posh_arena.live.background import rebuilt

MARKUP = '</script><i id="odd">&amp;</i>'
PLAN = """; lap: 2
((RDC life (drives
   ((feed (trigger ((hunger 3 >=))) dine("<i>&")))
   ((walk walk))))
 (C dine vars($dish) (elements
   ((gorge (trigger ((hunger 9 >))) walk))
   ((bite eat)))))
"""
ELEMENT = 'dine("<i>&")/gorge'


class Pet(Behaviour):
    level = 0

    @sense
    def hunger(self):
        return self.level

    @action
    def eat(self):
        self.level = 0
        note(MARKUP)
        return True

    @action
    def walk(self):
        self.level += 1
        draw_point((self.level, 1))
        return True


def record_pet(path, *, frames=True, seconds=20):
    """It eats at 0:03, 0:07 and so on, and walks a tile to the right each second."""
    agent = Agent(parse_plan(PLAN), Pet())
    with record(agent, path) as recorder:
        for second in range(seconds + 1):
            agent.tick(second * 1000)
            pet = Entity(1, MARKUP, 0, second % 21 + 0.5, 2.5, 1, 1)
            if frames:
                recorder.frame(Frame(second, ("." * 21,) * 5, (pet,), ({MARKUP: 10 * second},)))


def full_review(recording, player=0):
    review = review_match(recording, player)
    message = f"`{ELEMENT}` said {MARKUP}."
    finding = Finding("odd", MARKUP, 7, 9, 1234, message, MARKUP, (ELEMENT,), intervals=((7, 9), (15, 16)))
    fight = Fight(11, 13, (11, 2), MARKUP, (50,), ({MARKUP: 2},), ({MARKUP: 1},))
    pet = replace(review.players[0], name=MARKUP, build_order=(BuildStep(5, 9, MARKUP, 2),))
    return replace(review, summary=MARKUP, players=(pet,), findings=(finding,), fights=(fight,))


def full_review_of(records, player):
    return full_review(rebuilt(records), player)
