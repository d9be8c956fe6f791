"""The simulators of the games that plans play. Nothing here knows about POSH."""
