"""Networks in PyTorch, which is the extra `deep`.

An estimator's module here can be imported without PyTorch. It imports those that need it only when it is used.
"""

from importlib.util import find_spec

from ...errors import InputError

INSTALL_COMMAND = 'pip install ".[deep]"'
INSTALL_HINT = f"The neural networks need PyTorch. In the checkout, run: {INSTALL_COMMAND}"


def has_torch() -> bool:
    """Whether PyTorch is installed. This does not import it, which takes seconds."""
    return find_spec("torch") is not None


def require_torch() -> None:
    """An `InputError` with the install command, unless PyTorch is there."""
    if not has_torch():
        raise InputError(INSTALL_HINT)
