"""Finding the primitives of behaviours."""

import pytest

from posh import Agent, Behaviour, Library, action, parse_plan, sense
from posh.library import LibraryError, catalogue_of
from tests.support.scripted_agent import plan_text

PLAN = parse_plan(plan_text(["(snack (trigger (see_cookie)) eat)"], kind="DC"))


class Cookies(Behaviour):
    def __init__(self, jar):
        self.jar = jar

    @sense
    def see_cookie(self) -> bool:
        """Is there one left?"""
        return bool(self.jar)

    @action
    def eat(self) -> "bool":
        return self.jar.pop()

    @property
    def secret(self):
        raise AssertionError("discovery must not run a behaviour's code")


def test_a_behaviour_eats_its_cookies():
    agent = Agent(PLAN, [Cookies(["one", "two"])])
    assert [agent.tick().value for _ in range(3)] == ["followed", "followed", "lost"]


def test_agents_of_one_plan_share_no_state():
    jars = [["cookie"] * size for size in (1, 3)]
    for agent in [Agent(PLAN, Cookies(jar)) for jar in jars]:
        agent.tick()
    assert [len(jar) for jar in jars] == [0, 2]


@pytest.mark.parametrize("provider", [Cookies, Cookies([])], ids=["class", "instance"])
def test_the_catalogue_describes_primitives(provider):
    catalogue = catalogue_of([provider])
    see = catalogue.senses["see_cookie"]
    assert (see.kind, see.description, see.returns, see.owner) == (
        "sense",
        "Is there one left?",
        bool,
        Cookies,
    )
    assert see.location == (__file__, Cookies.see_cookie.__code__.co_firstlineno)
    assert catalogue.actions["eat"].returns is bool
    assert set(catalogue.actions) == {"eat", "idle"}


def test_families_of_primitives_can_be_added_to_a_class_later():
    class Base(Behaviour):
        pass

    class Counts(Base):
        pass

    assert not catalogue_of(Counts).offered("sense")
    for number in (1, 2):
        setattr(Base, f"count_{number}", sense(lambda self, number=number: number))
    plan = parse_plan(plan_text(["(d (trigger ((count_1 1) (count_2 2))) idle)"]))
    assert Agent(plan, [Counts()]).tick(0) == "followed"


def test_a_subclass_overrides_or_withdraws_a_primitive():
    class Dieter(Cookies):
        eat = None

        def see_cookie(self):
            return False

    catalogue = catalogue_of(Dieter)
    assert "eat" not in catalogue.actions
    assert catalogue.senses["see_cookie"].function is Dieter.see_cookie


def test_static_and_class_methods_serve():
    class Plain(Behaviour):
        @staticmethod
        @sense
        def see_cookie():
            return True

        @action
        @classmethod
        def eat(cls):
            cls.ate = True

    Agent(PLAN, [Plain()]).tick()
    assert Plain.ate


def test_two_behaviours_may_not_offer_one_name():
    class Cakes(Behaviour):
        @action
        def eat(self):
            return True

    with pytest.raises(LibraryError, match=r"'eat' is offered by both .*Cookies and .*Cakes"):
        Agent(PLAN, [Cookies([]), Cakes()])


def hidden():
    cookies = Cookies([])
    cookies.eat = "yes"
    return Agent(PLAN, [cookies])


async def later(self):
    return True


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Agent(PLAN, [Cookies]), r"not the class: write Cookies\(...\)"),
        (lambda: Agent(PLAN, [object()]), "object is neither"),
        (hidden, "hides its action 'eat'"),
        (lambda: sense(lambda self: (yield)), "cannot be async or a generator"),
        (lambda: action(on_halt=3), "on_halt must be the name of a method"),
        (lambda: action(later), "async"),
        (lambda: sense(property(len)), "must be a function, not property"),
        (lambda: action(sense(lambda self: 1)), "both a sense and an action"),
        (lambda: Library(senses={"hungry": True}), "'hungry' must be a function, not bool"),
        (lambda: Library(actions=[print]), "mapping"),
    ],
)
def test_a_mistake_in_a_library_is_named(mistake, words):
    with pytest.raises(LibraryError, match=words):
        mistake()
