"""Arrays as text, for jobs and their results."""

from base64 import b64decode, b64encode
from io import BytesIO
from typing import Any
from zlib import compress, decompress

import numpy as np
from numpy.typing import NDArray


def to_text(*arrays: NDArray[Any]) -> str:
    buffer = BytesIO()
    for array in arrays:
        np.save(buffer, array, allow_pickle=False)
    return b64encode(compress(buffer.getvalue(), level=1)).decode()


def from_text(text: str) -> list[NDArray[Any]]:
    content = decompress(b64decode(text))
    buffer, arrays = BytesIO(content), []
    while buffer.tell() < len(content):
        arrays.append(np.load(buffer, allow_pickle=False))
    return arrays
