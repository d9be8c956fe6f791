"""Drawing a recording as pictures and GIFs, with no Qt."""
