"""What must hold of any plan, and of any text."""

from itertools import cycle

from hypothesis import given, settings
from hypothesis import strategies as st

from posh import PlanError, load_plan, parse_plan
from posh.fileio import decode, encode
from tests.support.depth import tries
from tests.support.scripted_agent import ScriptedAgent, problems

GAPS = st.sampled_from([" ", "\n", "\r\n", "\t", '  ; naïve ( "\n', " # )\r"])
SENSES = st.sampled_from(["p", "(q)", "(p 1 >)", "(q 0)", "(p red !=)", "(q 2.5 <=)"])
ACTIONS = ["a", "b"]
COMPETENCES = ["c0", "c1", "c2"]
TARGETS = st.sampled_from([*ACTIONS, *COMPETENCES, "ap0", "ap1", "inner"])
READINGS = st.lists(st.sampled_from([True, False, 0, 2, None, "red"]), min_size=1, max_size=7)


@st.composite
def plans(draw):
    """Valid plans, in which competences may lead to each other in any circle."""

    def some(things, least=1):
        return " ".join(draw(st.lists(things, min_size=least, max_size=3)))

    def groups(endings):
        member = st.builds("(label (trigger ({})) {} {})".format, SENSES | st.just(""), TARGETS, endings)
        return some(st.lists(member, min_size=1, max_size=2).map(lambda group: f"({' '.join(group)})"))

    forms = [f"(AP inner ({some(st.sampled_from(ACTIONS))}))"]
    for name in "ap0", "ap1":
        steps = some(SENSES | st.sampled_from([*ACTIONS, "inner"]))
        forms.append(f"(AP {name} ({steps} {draw(st.sampled_from(['', *COMPETENCES]))}))")
    for name in COMPETENCES:
        elements = groups(st.sampled_from(["", "-1", "1", "2"]))
        forms.append(f"(C {name} (goal ({some(SENSES, 0)})) (elements {elements}))")
    drives = groups(st.sampled_from(["", "(ticks 2)", "(seconds 0.3)"]))
    forms.append(f"({draw(st.sampled_from(['DC', 'RDC', 'SDC', 'SRDC']))} life (drives {drives}))")
    gaps = cycle(draw(st.lists(GAPS, min_size=1, max_size=5)))
    return "".join(word + next(gaps) for word in f"({' '.join(draw(st.permutations(forms)))})".split())


def scripted_agent(text, readings, **options):
    answers = cycle(readings).__next__
    agent = ScriptedAgent(text, {"p": answers, "q": answers}, **options)
    agent.results["b"] = answers
    return agent


@settings(max_examples=tries(15))
@given(text=plans(), encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_a_plan_saves_back_byte_for_byte(tmp_path_factory, text, encoding):
    path = tmp_path_factory.mktemp("plans") / "plan.lap"
    path.write_bytes(text.encode(encoding))
    plan = load_plan(path)
    plan.save(path)
    assert (plan.text, path.read_bytes()) == (text, text.encode(encoding))
    for node in *plan.comments, *(drive.target for drive in plan.collection.drives):
        assert text[node.span.start : node.span.end] == node.text


@given(st.binary().filter(lambda data: not data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))))
def test_any_bytes_survive_decoding(data):
    try:
        assert encode(*decode(data)) == data
    except UnicodeDecodeError:  # UTF-16 that is cut short, which cannot be a plan
        assert 0 in data and len(data) % 2


SCRAPS = st.sampled_from(["(", ")", '"', "nil", "(C ", "trigger", "1e", "", ";", "'"]) | st.text(max_size=3)


@settings(max_examples=tries(15))
@given(plans(), st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 12), SCRAPS), min_size=1, max_size=4))
def test_a_mutated_plan_runs_or_is_refused_with_a_place(text, mutations):
    for place, length, scrap in mutations:
        at = place * 7919 % len(text)
        text = text[:at] + scrap + text[at + length :]
    for found in problems(text):
        assert found.source_line in text
        assert 1 <= found.column <= len(found.source_line) + 1
    try:
        assert len(scripted_agent(text, [True, 0]).ticks(5)) == 5
    except PlanError as error:
        assert str(error)


@given(st.text() | st.lists(SCRAPS).map(" ".join))
def test_any_text_is_a_plan_or_a_plan_error(text):
    try:
        assert parse_plan(text).text == text
    except PlanError as error:
        assert any(found.severity == "error" for found in error.diagnostics)


@settings(max_examples=tries(30))
@given(plans(), READINGS)
def test_every_tick_ends_and_a_step_calls_one_action_at_most(text, readings):
    assert all(len(done.split()) <= 1 for done in scripted_agent(text, readings, pace="step").ticks(20))
    # Each of three competences leads to at most one pattern of nine actions, as may the root.
    assert all(len(done.split()) <= 36 for done in scripted_agent(text, readings, pace="chain").ticks(20))


@settings(max_examples=tries(20))
@given(plans(), READINGS)
def test_watching_and_swapping_in_the_same_plan_change_nothing(text, readings):
    ticks = []
    alone, watched = scripted_agent(text, readings), scripted_agent(text, readings, observers=[ticks.append])
    for number in range(12):
        if number % 5 == 2:
            watched.swap(f"; edit {number}\n{text}")
        assert (watched.tick(), watched.read) == (alone.tick(), alone.read)
        kinds = [event.kind for event in ticks[-1].events]
        assert (kinds.count("sensed"), kinds.count("acted")) == (len(alone.read), len(alone.done))
