"""What turns kernels into machine code, and keeps it between runs. It knows nothing of the game."""
