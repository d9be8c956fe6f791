"""The RTS as a Gymnasium environment. Importing this registers `posh/Rts-v0`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    message = "the environment needs Gymnasium, from the extra `gym`: in posh's folder, pip install '.[gym]'"
    raise ModuleNotFoundError(message, name="gymnasium") from None

from posh_arena.gym.environment import RtsEnv

__all__ = ["RtsEnv"]

gymnasium.register("posh/Rts-v0", entry_point="posh_arena.gym:RtsEnv")
