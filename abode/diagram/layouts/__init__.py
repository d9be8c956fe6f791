"""The layouts, which turn rows into a scene, and the parts that they share."""
