"""What is known of the opponent, and how strong it is."""
