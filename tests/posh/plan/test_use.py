"""Plans that use other files."""

import os
import pickle

import pytest

from posh import Library, PlanError, load_plan, parse_plan
from posh.plan import linker, used_files
from posh.plan.checks import check_plan
from posh.plan.expansion import expand
from posh.plan.model import Name
from posh.plan.notation import spell
from posh.plan.reader import read_plan


def part(*forms):
    return "; lap: 2\n(" + "\n".join(forms) + ")"


def main(*forms):
    return part(*forms, "(RDC life (drives ((d go))))")


def steps(plan, name="go"):
    [pattern] = (one for one in expand(plan).plan.definitions if one.name.text == name)
    return " ".join(map(spell, pattern.steps))


def errors(text, files=None):
    return [one for one in read_plan(text, "main.lap", files)[1] if one.severity == "error"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    monkeypatch.chdir(tmp_path)
    return write


def test_a_path_counts_from_the_file_that_has_it_and_the_plan_carries_the_texts(write):
    inner = write("common/n.lap", part("(const $n 3)"))
    write("bots/parts/go.lap", part('(use "..\\..\\common/n.lap")', "(AP go (walk($n)))"))
    plan = load_plan(write("bots/main.lap", main('(use "./parts/go.lap")')))
    assert (steps(plan), plan.warnings) == ("walk(3)", ())
    assert list(plan.used_texts) == ["parts/go.lap", "../common/n.lap"]
    inner.unlink()
    assert steps(parse_plan(plan.text, "elsewhere.lap", plan.used_texts)) == "walk(3)"
    assert steps(pickle.loads(pickle.dumps(plan))) == "walk(3)"


def test_what_this_file_defines_wins_even_inside_the_used_file():
    files = {"a.lap": part("(const $n 1)", "(AP go (walk($n) rest))", "(AP rest (sit))")}
    plan = parse_plan(main('(use "a.lap")', "(const $n 2)", "(AP rest (lie))"), files=files)
    assert (steps(plan), steps(plan, "rest"), check_plan(plan)) == ("walk(2) rest", "lie", [])


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_in_a_diamond_the_file_that_overrides_wins(order):
    files = {
        "a.lap": part('(use "base.lap")', "(const $n 2)"),
        "b.lap": part('(use "base.lap")'),
        "base.lap": part("(const $n 1)", "(AP go (walk($n)))"),
    }
    assert steps(parse_plan(main(*(f'(use "{name}.lap")' for name in order)), files=files)) == "walk(2)"


def test_two_files_may_define_a_name_alike_but_not_differently_unless_the_plan_settles_it():
    uses = '(use "a.lap")', '(use "b.lap")'
    files = {"a.lap": part("(AP go (walk))"), "b.lap": '((AP go\n  (walk) "the same, in version 1"))'}
    assert errors(main(*uses), files) == []
    files["b.lap"] = part("", "(AP go (run))")
    [found] = errors(main(*uses), files)
    assert (found.code, found.file, found.line) == ("conflicting-definition", "main.lap", 3)
    assert found.message.endswith("on line 2 of a.lap and on line 3 of b.lap")
    assert errors(main(*uses, "(AP go (fly))"), files) == []


def test_circles(write):
    write("main.lap", text := main('(use "a.lap")'))
    write("a.lap", part("", '(use "main.lap")'))
    [found] = errors(text)
    assert (found.code, found.file, found.line) == ("use-cycle", "a.lap", 3)
    assert found.message == "'main.lap' uses 'a.lap', which uses 'main.lap'"
    write("a.lap", part('(use "x/../a.lap")'))
    assert [one.message for one in errors(text)] == ["'a.lap' uses itself"]


def test_a_missing_file_is_one_error_with_a_suggestion(write):
    write("parts/defence.lap", part("(const $n 1)"))
    [found] = errors(main('(use "parts/defense.lap")', "(AP go (walk($n)))"))
    assert (found.code, found.line, found.suggestion) == ("missing-file", 2, "parts/defence.lap")
    write("ai.lap", part("(const $n 1)"))
    assert errors(main('(use "ai")'))[0].suggestion == "ai.lap"
    assert errors(main("(use zerg_standrd)"))[0].suggestion == "zerg_standard"
    assert "leave out the quotes" in errors(main('(use "zerg_standard")'))[0].fix
    for odd in "x" * 5000, "a/" * 3000, "a\0b":
        assert {one.code for one in errors(main(f'(use "{odd}")'))} <= {"missing-file", "bad-encoding"}


def test_a_folder_a_pipe_and_a_huge_file_are_refused_at_the_use(write, tmp_path):
    write("parts/huge.lap", " " * 9_000_000)
    expected = {"parts": "a folder", "": "a folder", "parts/huge.lap": "2,000,000 characters"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        expected["pipe"] = "a device or a pipe"
    for path, cause in expected.items():
        [found] = errors(main(f'(use "{path}")'))
        assert (found.file, found.line, cause in found.message) == ("main.lap", 2, True)


def test_too_many_files(monkeypatch):
    monkeypatch.setattr(linker, "MAX_USED_FILES", 5)
    files = {f"{n}.lap": part(f'(use "{n + 1}.lap")') for n in range(9)}
    assert [(one.code, one.file) for one in errors(main('(use "0.lap")'), files)] == [("too-large", "4.lap")]


def test_a_problem_in_a_used_file_has_that_files_name_line_and_text(write):
    write("bots/parts/go.lap", part("", "(AP go (wlak))", "(AP spare (unknown))"))
    write("bots/main.lap", main('(use "parts/go.lap")'))
    [found] = check_plan(load_plan("bots/main.lap"), Library(actions={"walk": lambda: True}))
    assert (found.file, found.line) == (os.path.normpath("bots/parts/go.lap"), 3)
    assert (found.used, found.source_line, found.suggestion) == ("parts/go.lap", "(AP go (wlak))", "walk")
    write("bots/parts/go.lap", part("", "(AP go (walk)"))
    with pytest.raises(PlanError, match=r"go\.lap:\d"):
        load_plan("bots/main.lap")


def test_shipped_parts_can_be_used_but_are_not_listed_as_plans(write, tmp_path, monkeypatch):
    write("plans/parts/basics.lap", part("(AP go (walk))"))
    write("plans/whole.lap", main("(use basics)"))
    monkeypatch.setattr(used_files, "SHIPPED_FOLDER", tmp_path / "plans")
    plan = parse_plan(main("(use whole)"))
    assert (steps(plan), list(plan.used_texts)) == ("walk", ["shipped:whole", "shipped:basics"])
    assert list(used_files.shipped_plans()) == ["whole"]


def test_shipped_files_use_each_other_by_name_since_a_key_has_no_folder():
    texts = (path.read_text(encoding="utf-8") for path in used_files.shipped_files().values())
    plans = [parse_plan(text) for text in texts if "(use" in text]
    assert [use for plan in plans for use in plan.uses if not isinstance(use.file, Name)] == []
