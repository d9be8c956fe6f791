"""The link to MicroRTS, a game in Java that is installed separately. None of the game itself is here."""
