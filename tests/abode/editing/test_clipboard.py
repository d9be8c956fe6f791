import subprocess
import sys


def test_a_program_that_has_copied_something_ends_without_crashing():
    code = (
        "from abode.editing import clipboard; app = clipboard.QApplication([]); clipboard.put(['(AP a (b))'])"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
