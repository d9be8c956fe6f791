"""Damaged plans, of both versions and of yaPOSH."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

from plans import shipped
from posh import RUNNING, Agent, Library, PlanError, load_plan
from posh.plan.format.formatter import format_plan

from .common import posh, saved

_WORD = re.compile(r'"[^"]*"|[(),]|[^\s(),]+|\s+')
# Between them, these have every form that the shipped plans may lack.
_USED = "; lap: 2\n((const $n 2) (const $far 9.5) (AP fetch vars($what=wood) (go($far) take($what, n=$n))))"
_VERSION_2 = """\
; lap: 2
((use "used.lap")
 (const $n 3)
 (AP trip vars($to, $pace=$n) (go($to, pace=$pace) (or (lost) (tired 2 >)) fetch("dry wood") keep($to)))
 (C keep vars($kind) (goal ((count($kind) $n >=)))
   (elements ((more (trigger ((not (and (busy) (count($kind) room() <))))) trip($kind) 2)) ((wait idle))))
 (RDC life (drives ((open trip(inn, pace=1.5) (seconds 1) once "A note.")) ((rest keep(true))))))
"""
_YAPOSH = """\
; A guard.
((documentation "a" "b\\n" "c")
 (AP trip vars($to="inn") (my.Walk($to, $pace=$pace) pick my.Knock))
 (C pick (elements ((near (trigger (my.Near (range('my.Unit.FOE) 2.5 <))) stay 3) (far my.Walk 0))))
 (AD stay ((goal ((relieved nil ==))) (my.Watch($to))))
 (DC life (goal nil) (drives ((go nil trip("mill", $pace=2) (hz 2)) (rest pick)))))
"""
_WORDS = (
    "( ) (( )) () \" ' ; # nil NIL C AP RDC SDC goal trigger drives elements documentation idle "
    "0,5 -1e999 1e-999 nan inf 1_0 0x1 .5. = != >= é ² ٣ İ ß “ ” \u2019 \u22121 $x "
    "$ or AND not once vars const use , f() f(a,1) f(k=$x) f(, vars($x=1) AD a.b.c"
)
_NUMBER_TOKENS = [
    "0",
    "-0.0",
    "-1",
    ".5",
    "1e-320",
    "1e308",
    "1e999",
    "9" * 30,
    "9" * 400,
    "9" * 5000,
    "nil",
    '"a\nb"',
]
_SNIPPETS = [
    *_WORDS.split(),
    *_NUMBER_TOKENS,
    *("(const $x 1)", "(use passive)", '(use "case.lap")', '(use "")', "(not (succeed))", "(or " * 40),
    *("(hz 0)", "(pm 1e-320)", "(hours 1e308)", "(seconds -1)", "(ticks nil)"),
    *("\0", "\r", "\f", "\x1b[2J", "\x85", "\xa0", "\u2028", "\u200b", "\ufeff", "\U0001f41d", "(" * 150),
    *("\n; lap: 2\n", "\n; world: maze\n", "\n; world: ../x\n", "\n; parameter: A.b = 1e999 2\n"),
]


def damaged_plan(random: Random) -> bytes:
    """The bytes of a plan with a few random changes, in a random encoding."""
    texts = [path.read_text(encoding="utf-8") for path in shipped().values()]
    texts = [min(random.sample(texts, 2), key=len) for _ in range(4)] + [_VERSION_2] * 3 + [_YAPOSH]
    words, others = (_WORD.findall(text) for text in random.sample(texts, 2))
    for _ in range(random.choice([1, 1, 1, 2, 3, 8])):
        at, there = random.randrange(len(words)), random.randrange(len(others))
        numbers = [place for place, one in enumerate(words) if one[0].isdigit()]
        if numbers and random.random() < 0.3:  # like for like, which gets past the grammar
            words[random.choice(numbers)] = random.choice(_NUMBER_TOKENS)
        elif random.random() < 0.6:
            at = random.choice([place for place, one in enumerate(words) if one[0].isalnum()] or [at])
            words[at] = random.choice([*_SNIPPETS, *random.choices(words, k=len(_SNIPPETS))])
        else:
            pieces = [" "], [random.choice(_SNIPPETS)], others[there : there + random.randint(1, 40)]
            words[at : at + random.choice([0, 1, 1, 5, 30])] = random.choice(pieces)
    return saved(random, "".join(words))


def try_plan(random: Random) -> bool:
    """Check, import, show, format and run one damaged plan. Returns whether it could be read."""
    Path("used.lap").write_text(_USED, encoding="utf-8")
    Path("case.lap").write_bytes(damaged_plan(random))
    posh("check", "case.lap", *random.choice([[], [], ["--json"]]))
    if posh("import", "case.lap", "-o", "imported.lap") == 0:
        Path("imported.lap").replace("case.lap")
        load_plan("case.lap")
    try:
        plan = load_plan("case.lap")
    except PlanError:
        return False
    assert posh("show", "case.lap") == posh("fmt", "case.lap") == 0, "it loads, but is not shown or formatted"
    again = load_plan("case.lap")
    assert format_plan(again) == again.text, "formatting twice differs from once"
    assert len(again.comments) >= len(plan.comments), "formatting lost a comment"
    names = set(re.findall(r"[\w-]+", plan.text))
    readings = [True, False, 0, 3, 1e9, None, "red"]
    senses = dict.fromkeys(names, lambda *_, **__: random.choice(readings))
    actions = dict.fromkeys(names, lambda *_, **__: random.choice([*readings, RUNNING]))
    with suppress(PlanError):
        agent = Agent(plan, Library(senses, actions), on_warning=lambda _: None)
        for tick in range(20):
            agent.tick(tick * 500)
    return True
