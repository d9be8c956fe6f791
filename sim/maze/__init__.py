"""A vehicle with range sensors and a radar in a maze, after SAI-BOTS (Phillips and others)."""
