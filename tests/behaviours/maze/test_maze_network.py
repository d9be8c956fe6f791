"""The network that drives, and its evolution."""

import json
import subprocess
import sys

from posh_arena import play


def mean_score(plan, seeds):
    results = [play(plan, map="4x4", seed=seed, limit_seconds=20) for seed in seeds]
    return sum(one.players[0].score for one in results) / len(results)


def test_a_short_search_beats_the_random_start_on_unseen_mazes(tmp_path):
    search = (
        "--only Driver.weights --map 4x4 --limit 0:20 --generations 5 --population 8 --matches 3 --spread 0.1"
    )
    command = f"tune maze_network_random {search} --test-matches 20 --jobs 1 --json -o evolved.lap"
    posh = [sys.executable, "-c", "from posh_cli.main import main; main()"]
    done = subprocess.run([*posh, *command.split()], cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(done.stdout)["interval"][0] > 0
    seeds = range(7000, 7010)
    assert mean_score(tmp_path / "evolved.lap", seeds) > mean_score("maze_network_random", seeds)


def test_the_shipped_weights_beat_their_random_start():
    seeds = range(7000, 7010)
    assert mean_score("maze_network_evolved", seeds) > mean_score("maze_network_random", seeds) + 20
