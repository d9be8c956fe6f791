"""Makes users' text safe to print: a name, a plan or a message must not drive the terminal."""


def visible(text: str) -> str:
    """Return one line with spaces for tabs, and `?` for control characters."""
    spaced = text.replace("\t", "    ")
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in spaced)


def visible_lines(text: str) -> str:
    """Return `visible` text that keeps its line breaks."""
    return "\n".join(map(visible, text.splitlines()))
