"""The .lap plan language: its model, reader, checks, formatter and edits."""
