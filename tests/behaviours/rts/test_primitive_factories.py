"""The factories that generate the RTS's primitives from tables of names."""

from behaviours.rts import RtsBehaviour, Situation
from behaviours.rts.primitives.factories import thing_of, with_primitives
from behaviours.rts.primitives.senses import COMPLETED_COUNT, HAS
from posh.library import catalogue_of


@with_primitives({COMPLETED_COUNT: "completed_overlord_count", HAS: "has_den=hydralisk_den"})
class Generated(RtsBehaviour):
    pass


def test_a_subject_comes_from_the_name_unless_it_is_given():
    senses = catalogue_of(Generated).senses
    assert thing_of(senses["completed_overlord_count"].function) == "overlord"
    assert thing_of(senses["has_den"].function) == "hydralisk_den"
    assert senses["has_den"].description == "There is a hydralisk den, finished or not."


def test_a_generated_sense_reads_the_game():
    situation = Situation(library=Generated)
    assert (situation.sense("completed_overlord_count"), situation.sense("has_den")) == (1, False)
    situation.add("hydralisk_den")
    assert situation.sense("has_den") is True
