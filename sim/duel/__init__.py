"""A deathmatch for two in rooms and hallways, seen from above. Places are in tiles, from the top left."""
