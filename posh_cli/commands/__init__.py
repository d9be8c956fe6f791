"""The subcommands of `posh`, a module or a package for each."""
