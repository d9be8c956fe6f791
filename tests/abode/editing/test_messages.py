from abode.editing.editor import describe_problem
from posh import parse_plan
from posh.plan.checks import check_plan


def test_a_problem_quotes_clauses_as_a_designer_types_them():
    (problem,) = check_plan(parse_plan("((RDC life (drives ((a (trigger ((n 5 >) (n 2))) idle)))))"))
    assert "'n == 2' contradicts 'n > 5'" in describe_problem(problem)
    assert "'(n 2)' contradicts '(n 5 >)'" in describe_problem(problem, in_source=True)


def test_a_fix_that_gives_source_text_is_shown_only_beside_the_source():
    (problem,) = check_plan(parse_plan("((RDC life (drives ((a (trigger ((n nil >))) idle)))))"))
    assert "write (n nil ==)" in describe_problem(problem, in_source=True)
    assert describe_problem(problem).endswith("nil.")
