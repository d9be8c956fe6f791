"""What a squad can be told to do: advance, hold, harass and drop."""
