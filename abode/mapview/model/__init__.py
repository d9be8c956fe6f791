"""What the map works out before it paints: the camera, the entities, the fog and the orders."""
