"""The private names that a user's modules run under, which no message should show."""

import re

PRIVATE = "_posh_user_"


def unprefixed(text: str) -> str:
    return re.sub(rf"{PRIVATE}[0-9a-f]+\.?", "", text)
