"""Old names, until their callers have moved."""

from posh.library.validation import validate_hooks as refuse_wrong_hooks


def unfit_constructor(error: BaseException, kinds: object) -> Exception | None:
    return None


__all__ = ["refuse_wrong_hooks", "unfit_constructor"]
