"""What only the extra `images` installs."""

from importlib.util import find_spec

from toolkit.errors import InputError


def require_images() -> None:
    if find_spec("cv2") is None:
        raise InputError(
            "this needs OpenCV. Install toolkit with its extra: pip install '.[images]' in its "
            "folder."
        )
