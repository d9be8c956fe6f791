"""Deep copies of agents and matches, with the functions, array views and module variables that they use."""

from posh.library.copying.copier import DeepCopyable as DeepCopyable
from posh.library.copying.copier import deep_copy as deep_copy
from posh.library.copying.errors import CopyError as CopyError
