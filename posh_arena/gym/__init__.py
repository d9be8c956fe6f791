"""The RTS as a Gymnasium environment. Importing this registers `posh/Rts-v0`."""

from posh_arena.extras import install_advice

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    message = f"the environment needs Gymnasium, {install_advice('gym')}"
    raise ModuleNotFoundError(message, name="gymnasium") from None

from posh_arena.gym.environment import RtsEnv

__all__ = ["RtsEnv"]

gymnasium.register("posh/Rts-v0", entry_point="posh_arena.gym:RtsEnv")
