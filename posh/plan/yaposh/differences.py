"""Lists the places where a converted plan will not run as it did in yaPOSH."""

from posh.diagnostics import Report, quoted
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.yaposh import Choice
from posh.plan.yaposh.analysis import Analysis, keywords_of, senses_in
from posh.plan.yaposh.words import BUILT_IN

_RULES = {
    "yaposh-cycle": (
        "yaPOSH goes on choosing until an action answers RUNNING or RUNNING_ONCE; here a tick fires one "
        "drive, so what follows a failure, or the end of a drive's work, waits for the next tick"
    ),
    "yaposh-halting": (
        "yaPOSH tells an action that it is done only when another action runs; here a running action is "
        "halted as soon as its drive's trigger fails or the goal holds, and starts afresh later"
    ),
    "yaposh-preemption": (
        "after another drive has run, yaPOSH starts this drive's pattern again; here it goes on from the "
        "step that it had reached"
    ),
    "yaposh-period": (
        "yaPOSH spends this drive's period on entering its target, so the drives below can keep it from "
        "ever acting; here it acts once in each period"
    ),
    "yaposh-no-element": "when no element is ready, yaPOSH never ends its cycle; here the competence fails",
    "yaposh-last-step": (
        "yaPOSH stays in this step until something fails or another drive runs; here the drive goes back "
        "to its root after each choice, and through all that led to this step"
    ),
    "yaposh-nesting": (
        "while an action below this element runs, yaPOSH makes this choice again in each cycle; here only "
        "the innermost competence chooses again"
    ),
    "yaposh-adopt": (
        "this adopt becomes a competence with the same goal; yaPOSH stays in it until the goal holds, but "
        "here the choices that led to it are made again after each action or pattern"
    ),
    "yaposh-ordering": (
        "where a sense that is compared by < or > gives nil, as this one might, yaPOSH raises an error; here "
        "the condition is false"
    ),
}


def note(token: Token, code: str, message: str, report: Report) -> None:
    """Record a difference at a token of the yaPOSH plan."""
    report.warning(report.source.span(token.start, token.end), code, message)


def report_rules(analysis: Analysis, report: Report) -> None:
    """Report each place where the two engines' rules differ in a way that no conversion can make up for."""

    def rule(token: Token, code: str) -> None:
        note(token, code, _RULES[code], report)

    *definitions, collection = analysis.owners
    rule(collection.keyword, "yaposh-cycle")
    rule(collection.keyword, "yaposh-halting")
    sequences = [one.head.name for one in definitions if one.keyword.kind == "ap" and len(one.choices) > 1]
    has_place = analysis.leading_to(sequences) if len(collection.choices) > 1 else set()
    for drive in collection.choices:
        if drive.target.name in has_place:
            rule(drive.label, "yaposh-preemption")
        if drive.period and drive.target.name in analysis.definitions:
            rule(drive.period[1], "yaposh-period")
    for owner in definitions:
        name, kind = owner.head.name, owner.keyword.kind
        if kind == "ad":
            rule(name, "yaposh-adopt")
        elif kind == "c" and not any(map(_is_always_ready, owner.choices)):
            rule(name, "yaposh-no-element")
        elif name in analysis.unreached:
            rule(owner.choices[-1].label, "yaposh-last-step")
        for element in owner.choices if kind == "c" else ():
            if (callee := analysis.definitions.get(element.target.name)) and callee.keyword.kind == "c":
                rule(element.label, "yaposh-nesting")
        calls = [owner.head, *(call for _, call in analysis.callers[name])]
        if variables := list(dict.fromkeys(key for call in calls for key in keywords_of(call))):
            listed = ", ".join(map(quoted, variables[:4])) + (" and the rest" if variables[4:] else "")
            message = f"in yaPOSH every primitive below {quoted(name)} can read {listed}"
            note(name, "yaposh-variables", f"{message}; here each gets only its own arguments", report)
    for sense in (sense for owner in analysis.owners for sense in senses_in(owner)):
        if sense.value and sense.value.kind != "nil" and sense.predicate in ("<", ">", "<=", ">="):
            rule(sense.call.name, "yaposh-ordering")
            break


def _is_always_ready(element: Choice) -> bool:
    senses = element.trigger.members if element.trigger else []
    never = element.retries and float(element.retries) == 0
    return not never and all(
        not one.value and BUILT_IN.get(one.call.name, one.call.name) == "succeed" for one in senses
    )
