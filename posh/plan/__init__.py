"""Plans: the .lap language, its model and its checks."""
