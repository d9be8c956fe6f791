import json
import shlex

from tests.docs.test_guides import blocks


def test_the_example_runs_and_its_ants_answer_a_call(write, posh):
    for text in blocks("developers/agents.md", "python|lisp"):
        write(text.split()[1], text)
    for line in "".join(blocks("developers/agents.md", "sh")).splitlines():
        done = posh(*shlex.split(line)[1:])
        assert (done.exit_code, "warning" in done.stderr) == (0, False), line + done.stderr
    assert json.loads(posh("replay", "picnic.replay", "--json").stdout)["result"]["winner"] == 0
    assert json.loads(posh("why", "picnic.replay", "join", "--json").stdout)["element"]["fired"]
