"""Reading images as OpenCV does."""

from pathlib import Path

import cv2


def read_grey(path: Path) -> cv2.typing.MatLike:
    """An image in grey."""
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        raise SystemExit(f"cannot read {path}")
    return image
