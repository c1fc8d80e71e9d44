from importlib.util import find_spec
from pathlib import Path

from enumerator import limits
from enumerator.api.display import attach
from enumerator.budget import Budget, Progress
from enumerator.certificates.checker import verify as checker
from enumerator.errors import InputError
from enumerator.render.views.verify import VerificationView

attach(checker.Verification, VerificationView)


def verify(
    folder: str | Path,
    *,
    timeout: float = limits.TIMEOUT,
    max_time: float = limits.MAX_TIME,
    jobs: int = 1,
    progress: Progress | None = None,
) -> checker.Verification:
    """Check a certificate with code that is separate from the census, and with cvc5 in place of z3.

    A certificate that proves nothing raises no exception: read `verified` and `failed` in the result.
    """
    if not find_spec("cvc5"):
        raise InputError("`verify` needs cvc5. Install it with: pip install cvc5")
    return checker.verify(Path(folder), Budget(timeout, max_time, jobs, progress))
