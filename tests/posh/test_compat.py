import json
from threading import Event

import pytest

import posh
from posh.compat import Agent, Behaviour
from posh.library import LibraryError, catalogue_of

PLAN = posh.parse_plan("((SDC life (goal ((s_full))) (drives ((snack eat)))))")


class Mouth(Behaviour):
    def __init__(self, agent):
        self.jar = agent.getWorld()["jar"]
        Behaviour.__init__(self, agent, ("eat",), (), {"eaten": 0})
        self.registerInspectors(["Eaten"])
        self.calls = []

    def eat(self):
        self.eaten += self.jar.pop()
        return True

    def getEaten(self):
        return self.eaten

    def reset(self):
        self.calls.append("reset")
        return True

    def checkError(self):
        self.calls.append("check")
        return not self.jar

    def exitPrepare(self):
        self.calls.append("exit")


class Belly(Behaviour):
    def __init__(self, agent):
        super().__init__(agent, (), (), caller=self)

    def s_full(self):
        return self.agent.Mouth.eaten >= self.size


def monster(cookies, size=2):
    return Agent([Mouth, Belly], PLAN, {"Belly.size": size}, {"jar": [1] * cookies}, hz=1000)


def test_a_run_calls_the_hooks():
    agent = monster(3)
    assert agent.run() == 1
    assert agent.Mouth.calls == ["reset", "check", "check", "check", "exit"]
    assert [(name, get(), put) for name, get, put in agent.Mouth.getInspectors()] == [("Eaten", 2, None)]


def test_check_error_stops_the_run():
    agent = monster(1)
    with pytest.raises(LibraryError, match=r"Mouth\.checkError returned True"):
        agent.run()
    assert agent.Mouth.calls[-1] == "exit"


def test_the_loop_runs_in_a_thread_until_it_is_stopped():
    agent, ticked = monster(10**6, size=10**7), Event()
    agent.engine.add_observer(lambda _: ticked.set())
    agent.startLoop()
    assert ticked.wait(30)
    agent.pauseLoop()
    assert agent.loopStatus() == (True, True)
    agent.stopLoop()
    assert (agent.loopStatus()[0], agent.Mouth.calls[-1]) == (False, "exit")


def test_names_are_known_from_the_class_and_an_instance_serves_a_plain_agent():
    assert catalogue_of([Mouth, Belly]).offered("sense") == {"s_full"}
    belly = Belly(None)
    belly.s_full = lambda: True
    assert posh.Agent(PLAN, [belly, posh.Library(actions={"eat": bool})]).tick() == "won"


def test_mistakes_are_named():
    with pytest.raises(LibraryError, match="lists the action 'chew'"):
        Behaviour(None, "chew", ())
    with pytest.raises(LibraryError, match="is a method"):
        Agent([Belly], PLAN, {"Belly.s_full": 1})
    with pytest.raises(LibraryError, match=r"must call Behaviour\.__init__"):
        catalogue_of(type("Lazy", (Behaviour,), {"__init__": lambda self, agent: None}))


@pytest.mark.parametrize(("ready", "outcome"), [("True", "draw"), ("None", "fault")])
def test_in_a_match_it_gets_the_players_view_the_other_behaviours_and_its_hooks(write, posh, ready, outcome):
    write("old.lap", "((SDC life (drives ((grow (trigger ((rich))) breed)))))")
    write(
        "old/economy.py",
        f"""
        from posh.compat import Behaviour

        class Old(Behaviour):
            def __init__(self, agent):
                Behaviour.__init__(self, agent, ("breed",), ("rich",))
            def rich(self):
                return self.agent.getWorld().minerals >= 50
            def breed(self):
                return self.agent.Production.train("drone")
            def reset(self):
                return {ready}
            def exitPrepare(self):
                print("goodbye")
        """,
    )
    done = posh("play", "old.lap", "--library", "old", "--limit", "30", "--json")
    player = json.loads(done.stdout)["players"][0]
    assert (player["outcome"], "drone" in player["completed"]) == (outcome, outcome == "draw")
    assert done.stderr.count("goodbye") == 1
    assert ("Old.reset returned None" in done.stderr) == (outcome == "fault")
