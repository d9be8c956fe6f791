"""The `posh` command."""

import gc

# Starting up makes many lasting objects and no garbage. At the usual 700, collections are a tenth of it.
gc.set_threshold(100_000)
