"""The review of a recorded match: its curves, build orders and fights, and findings tied to the plan."""
