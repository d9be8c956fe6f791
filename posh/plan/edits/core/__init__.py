"""What every edit is built on: addresses, the tree of items, and transactions."""
