"""The child process of `images.py`. It reads an image, and writes a line of its type, width and
height, then its thumbnail; or nothing, if the image is unsound or has too many pixels."""

import io
import sys
from contextlib import suppress

from PIL import ExifTags, Image, ImageCms, ImageOps

# Many cameras write MPO: a JPEG with a second picture behind it.
TYPES = {"JPEG": "jpeg", "MPO": "jpeg", "PNG": "png", "GIF": "gif", "WEBP": "webp"}
SIDEWAYS = (5, 6, 7, 8)


def describe(image: Image.Image, side: int, *, square: bool) -> bytes:
    kind, (width, height) = TYPES[image.format or ""], image.size
    profile = image.info.get("icc_profile")
    image.draft(None, (2 * side, 2 * side))  # A JPEG is then decoded at down to an eighth.
    if image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS:
        width, height = height, width
    if image.mode.startswith("I"):  # Converting 16-bit grey would clip it to white.
        image = image.point(lambda value: value / 256).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode != mode:
        image, profile = image.convert(mode), profile if image.mode == "P" else None
    if square:
        image = ImageOps.fit(image, (min(side, *image.size),) * 2)
    else:
        image.thumbnail((side, side))
    image = ImageOps.exif_transpose(image)
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, inPlace=True)
    image.info.clear()
    thumbnail = io.BytesIO()
    image.save(thumbnail, "WEBP", quality=80)
    return f"image/{kind} {width} {height}\n".encode() + thumbnail.getvalue()


def main(max_pixels: int, side: int, shape: str) -> None:
    Image.MAX_IMAGE_PIXELS = max_pixels  # Pillow itself refuses only at twice this.
    with suppress(Exception):  # Its decoders raise errors of every kind.
        image = Image.open(sys.stdin.buffer, formats=("JPEG", "PNG", "GIF", "WEBP"))
        if image.width * image.height <= max_pixels:
            sys.stdout.buffer.write(describe(image, side, square=shape == "square"))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
