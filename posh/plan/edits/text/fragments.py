"""Fragments: the text of an item with its comments, ready to be written elsewhere."""

import re
from dataclasses import dataclass, replace

from posh.plan.edits.text.lines import BLANK, BREAK, COMMENT, STRING, comments_between, common_prefix_length

MARK = ";~ "  # what each line of a muted item starts with
_LINE_STARTS = re.compile(f"{STRING}|{COMMENT}|({BREAK})([ \\t]*+)(?![\\r\\n])")


@dataclass(frozen=True, slots=True)
class Fragment:
    """The text of one form, `body`, whose later lines suit a first line that starts at `margin`.

    `notes` runs from the first `;` above it right up to the form, and `trailer` is the comment after it on
    its last line. `mark` is what its lines begin with if it is muted.
    """

    body: str
    margin: str = ""
    notes: str = ""
    trailer: str = ""
    mark: str = ""

    def muted(self) -> "Fragment":
        """A copy that is commented out."""

        def marked(line: re.Match[str]) -> str:
            shared = common_prefix_length(self.margin, line[2])
            return line[1] + line[2][:shared] + MARK + line[2][shared:]

        body = re.sub(f"({BREAK})({BLANK}*+)(?![\\r\\n])", marked, self.body)
        return replace(self, body=MARK + body, mark=MARK)

    def unmuted(self) -> "Fragment":
        """A copy that is not commented out."""
        if not self.mark:
            return self
        mark = re.escape(self.mark.rstrip()) + (" ?" if self.mark.endswith(" ") else "")
        return replace(self, body=re.sub(f"((?:^|{BREAK}){BLANK}*){mark}", r"\1", self.body), mark="")

    def with_standard_mark(self) -> "Fragment":
        """A copy that is muted with MARK, if at all. Other marks count only at the start of a line."""
        return self if self.mark in ("", MARK) else self.unmuted().muted()

    def with_comments_of(self, other: "Fragment", newline: str) -> "Fragment":
        """A copy whose notes end with the comments above, inside and after another fragment."""
        text = f"{other.notes}{other.body}{other.trailer}"
        return replace(
            self, notes=self.notes + "".join(one + newline for one in comments_between(text, 0, len(text)))
        )

    def at(self, margin: str) -> "Fragment":
        """A copy indented to suit another margin. The lines of a string stay as they are."""
        if margin == self.margin:
            return self
        if self.mark:
            return self.unmuted().at(margin).muted()

        def shifted(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0]
            extra = match[2][common_prefix_length(self.margin, match[2]) :]
            return match[1] + (margin.rstrip(" ") if extra[:1] == "\t" and "\t" in margin else margin) + extra

        return replace(self, body=_LINE_STARTS.sub(shifted, self.body), margin=margin)

    def notes_at(self, margin: str) -> str:
        """The notes, indented to suit another margin."""
        if re.split(BREAK, self.notes)[-1] == margin:
            return self.notes
        return re.sub(f"({BREAK})[ \\t]*", lambda line: line[1] + margin, self.notes)

    def restyled(self, old_step: str, step: str, newline: str) -> "Fragment":
        """A copy for a file with other indentation and line ends."""
        if self.mark:
            return self.unmuted().restyled(old_step, step, newline).muted()

        def stepped(match: re.Match[str]) -> str:
            return match[1] + match[2].replace(old_step, step) if match[1] else match[0]

        body = _LINE_STARTS.sub(stepped, self.at("").body)
        return Fragment(re.sub(BREAK, newline, body), "", re.sub(BREAK, newline, self.notes), self.trailer)

    def in_group(self, like: str, margin: str) -> "Fragment":
        """A copy alone in a priority group, laid out like the group `like`, which starts at `margin`."""
        if self.mark:
            return self.unmuted().in_group(like, margin).muted()
        gaps = re.fullmatch(r"\((\s*)(?:.*\S)(\s*)\)", like, re.DOTALL)
        opening, closing = gaps.groups() if gaps else ("", "")
        if not (broken := re.search(f"({BREAK})([ \\t]*)\\Z", opening)):
            closing = "" if re.search(BREAK, closing) else closing
            return replace(
                self, body=f"({opening}{self.body}{closing})", margin=self.margin.removesuffix(" ")
            )
        newline, inner = broken.groups()
        start = f"({newline}{inner}{self.notes_at(inner)}{self.at(inner).body}"
        if re.search(BREAK, closing):
            return Fragment(f"{start}{self.trailer}{newline}{margin})", margin)
        return Fragment(f"{start})", margin, trailer=self.trailer)
