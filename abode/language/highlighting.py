"""The kinds of text that are coloured in a plan. The group of `TOKEN` that matches names the kind."""

import re

_END = r"(?![^\s()])"
_PATTERNS = {
    "comment": r"[;#].*",
    "string": r'"[^"]*"?',
    "punctuation": r"[(),]",
    "competence": rf"(?<=\()C{_END}",
    "pattern": rf"(?<=\()AP{_END}",
    "collection": rf"(?<=\()S?R?DC{_END}",
    "section": rf"(?<=\()(?:documentation|elements|drives|goal|trigger){_END}",
    "keyword": rf"(?<=\()(?:const|use|or|and|not)(?=[\s(])|vars(?=\()|(?<=[\s)])once{_END}",
    "variable": r"\$[\w-]+",
    "literal": rf'[-+]?\.?\d[^\s()";#,]*|[<>=!]+{_END}',
    "argument": r'[^\s()";#,=]+=(?!=)',
    "name": r'[^\s()";#,]+',
    "space": r"\s+",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()), re.IGNORECASE)
