"""What every edit is built on: addresses, the tree of items, slots and transactions."""
