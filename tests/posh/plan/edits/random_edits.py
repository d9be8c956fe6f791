"""Plans in untidy layouts, and edits picked at random, for the property tests."""

from posh.plan import edits
from posh.plan.edits import Place
from posh.plan.edits.core.items import walk

CLAUSES = [
    "(hungry)",
    "(gas 50 >=)",
    "(night 0 =)",
    "(colour red)",
    "(depth 1.0 !=)",
    "tired",
    '(tag "a;b" =)',
]
GUARDS = ["", "gas >= 70", "not night and gas >= 50", "hungry and colour == blue and depth < -1", "tired"]
NEW_CLAUSES = [
    "(or (a) ; c9000.\n (not (count(x) $gap >)))",
    "(count(x, k=2) rivals() <)",
    "near(home)",
    "(not tired)",
]
NEW_GUARDS = ["count(x) < $gap or tired", "not (gas > 1 and near(home, 2)) and hungry", "a or b or gas >= 50"]
PROSE = ["", "Why.", "two\nlines", "a; b # c (d", "~ x\n\n  ; y", "<b>é</b> \u201cq\u201d", "ends in \\"]


def random_plan(random, version=1):
    """Every comment has a number of its own, so that a test can tell where it went."""
    newline = random.choice(["\n", "\n", "\r\n", "\r"])
    step = random.choice(["  ", "\t", "    "])
    wild = random.choice([0, 0, 0.1, 0.4])
    numbers = iter(range(9_000))

    def new(*choices):
        return [one.replace("\n", newline) for one in choices] if version > 1 else []

    def comment():
        return f"; c{next(numbers)}."

    def gap(depth, usual):
        if random.random() >= wild:
            return usual
        line = newline + step * depth
        return random.choice([" ", "\t", line, newline + line, f" {comment()}{line}"])

    def listed(forms, depth):
        line, text = newline + step * depth, ""
        for form in forms:
            note = f"{comment()}{line}" if random.random() < 0.3 else ""
            text += (line + note if note else gap(depth, line)) + form
            text += f" {comment()}{line}" if random.random() < 0.15 else ""
        return text + gap(depth, random.choice(["", newline + step * (depth - 1)]))

    def guard(keyword):
        if random.random() < 0.15:
            return random.choice(["", "nil", f"({keyword} nil)", f"({keyword} (gas 1 >) (hungry))"])
        clauses = random.sample(CLAUSES + new(*NEW_CLAUSES), random.randrange(4))
        return f"({keyword} ({''.join(gap(5, ' ' * bool(at)) + c for at, c in enumerate(clauses))}))"

    def group(lasts):
        targets = ["eat", "p0", "k0", "k1", *new("make(x, 6)", "keep(x)", "keep(y, n=$gap)")]
        members = [
            f"(m{random.randrange(9)} {guard('trigger')}{gap(4, ' ')}"
            f"{random.choice(targets)}{random.choice(lasts)})"
            for _ in range(random.choice([1, 1, 1, 2, 3]))
        ]
        if random.random() < 0.3:
            return f"({listed(members, 4)})"
        return f"({(newline + step * 3 + ' ').join(members)})"

    def groups(lasts):
        return listed([group(lasts) for _ in range(random.randrange(4))], 3)

    def steps():
        chosen = random.sample(
            ["eat", "run", "(gas 5 <)", "(hungry)", *new("make(x,\n 2)", "(or a b)")], random.randint(1, 3)
        )
        return "".join(gap(2, " " if at else "") + each for at, each in enumerate(chosen))

    retries = ["", "", " 3", " -1", " nil", f' "said{newline} ; twice"']
    forms = [f"(AP p{n} (minutes 1) ({steps()}))" for n in range(random.randrange(3))]
    forms += [
        f"(C k{n} (seconds 1.0) {guard('goal')}{newline}{step * 2}(elements{groups(retries)}))"
        for n in range(random.randrange(3))
    ]
    keep = "(C keep vars($kind, $n=12) (goal ((count($kind) $n >=))) (elements ((more make($kind)))))"
    forms = [*new("(const $gap 3)", keep), *forms]
    if random.random() < 0.95:
        drives = groups(["", " (seconds 0.5)", "(hz 2)", " nil", *new(" once", " (hz 2) once")])
        forms.append(f"(RDC life {guard('goal')}{newline}{step * 2}(drives{drives}))")
    return "".join(new("; lap: 2\n")) + f"({listed(forms, 1)}){newline}"


def items_of(plan):
    """Those that an edit can be given."""
    return [item for item in walk(edits.outline(plan)) if not (item.parent and item.parent.muted)]


def random_place(random, plan, kinds):
    holders = {"drive": "collection", "element": "competence", "step": "pattern", "clause": "trigger"}
    places = [Place(edits.COLLECTION)]
    for item in items_of(plan):
        if item.kind in kinds:
            places += [
                Place(item.address, where) for where in ("before", "after", "join-before", "join-after")
            ]
        elif item.kind in [holders.get(kind) for kind in kinds]:
            places += [Place(item.address, "first"), Place(item.address, "last")]
    return random.choice(places)


def random_edit(random, plan, version=1):
    """The name of an edit, the item that it is about, and its arguments after the plan.

    With `version` 1, it needs no new form.
    """
    name = f"n{random.randrange(1000)}"
    guard, prose = random.choice(GUARDS + NEW_GUARDS * (version > 1)), random.choice(PROSE)
    if not items_of(plan) or random.random() < 0.2:
        choices = {
            "add_drive": (name, "eat", guard, "2 s", random_place(random, plan, ["drive"])),
            "add_element": (random_place(random, plan, ["element"]), name, "eat", guard, 2),
            "add_step": (random_place(random, plan, ["step"]), random.choice(["hop", "gas > 2"])),
            "add_clause": (random_place(random, plan, ["clause"]), "not dark"),
            "add_competence": (name, guard),
            "add_pattern": (name, ["hop", "gas > 2"]),
            "set_documentation": (prose, "me", prose),
            "set_kind": ("SDC",),
            "set_world": (random.choice([None, "wumpus"]),),
        }
        if version > 1:
            choices["add_constant"] = (random.choice([name, "gap"]), random.choice(["2.5", '"a b"']))
        edit = random.choice(list(choices))
        return edit, None, choices[edit]
    kind = random.choice(
        sorted(item.kind for item in items_of(plan) if item.kind != "clause") + ["clause"] * 3
    )
    item = random.choice([item for item in items_of(plan) if item.kind == kind] or items_of(plan))
    address, member = item.address, item.kind in ("drive", "element")
    place = random_place(random, plan, ["drive", "element"] if member else [item.kind])
    choices = [
        (edit, ()) for edit in ("delete", "duplicate", "mute", "mute", "unmute", "move_up", "move_down")
    ]
    choices += [("move", (place,))] * 3 + [("set_note", (prose,)), ("set_guard", (guard,))]
    choices += [("set_label", (name,)), ("set_period", (random.choice(["", "3 min"]),))]
    if member:
        choices += [("join_group", (random.random() < 0.5,)), ("leave_group", ()), ("set_target", (name,))]
        choices += [("set_retries", (random.choice([None, 4]),))]
    elif item.kind in ("step", "clause"):
        choices += [("set_clause", (random.choice(["hop", "gas < 3", "colour == green"]),))]
    if version > 1 and random.random() < 0.3 and (new := _new_edit(random, item, name)):
        return new[0], item, new[1:]
    if random.random() < 0.1 and item.kind != "collection":
        return "paste", item, (edits.copy(plan, address), place)
    if random.random() < 0.05 and member:
        following = item.parent.children[item.parent.children.index(item) :]
        return (
            "extract_competence",
            item,
            ([each.address for each in following[: random.randint(1, 3)]], name),
        )
    edit, arguments = random.choice(choices)
    return edit, item, (address, *arguments)


def _new_edit(random, item, name):
    """An edit of version 2 that suits the item, with its arguments, or None."""
    address = item.address
    choices = [("make_constant", one, name, random.random() < 0.5) for one in edits.literals_in(item)]
    if item.kind == "constant":
        choices += [("set_constant", address.name, "7"), ("remove_constant", address.name)]
    elif item.kind in ("pattern", "competence"):
        choices += [("set_parameters", address, random.choice(["", "$n=1, $kind=x", "$what, $many", "$z=0"]))]
    elif item.kind in ("step", "clause"):
        choices += [("set_clause", address, random.choice(["near(x)", "a or not b", "gas > rivals()"]))]
    elif item.group:
        choices += [("set_target", address, "make(y, n=2)"), ("set_once", address, random.random() < 0.5)]
    return random.choice(choices) if choices else None


def muted_items(plan):
    """The items that `unmute` takes."""
    items = walk(edits.outline(plan))
    return [item for item in items if item.muted_itself and not (item.parent and item.parent.muted)]
