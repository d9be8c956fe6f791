"""The rules of play that run in Python, since they act rarely: production, construction, creep and so on."""
