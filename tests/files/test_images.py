"""What counts as an image, and what its thumbnail holds."""

import pytest
from PIL import ExifTags, Image, ImageCms

from agentteam.blobs.images import Thumbnailer
from tests.files.pictures import opened, picture

examine = Thumbnailer(max_pixels=300 * 200).examine


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "shown"),
    [
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("PNG", "RGBA", (0, 0, 255, 128), (0, 0, 255, 128)),
        ("PNG", "I;16", 0x8000, (128, 128, 128, 255)),
        ("GIF", "P", "red", (255, 0, 0, 255)),
        ("WEBP", "RGB", "red", (255, 0, 0, 255)),
    ],
)
async def test_each_safe_format_keeps_its_shape_and_colour(kind, mode, colour, shown):
    image = await examine(picture(kind, mode=mode, colour=colour), 60)
    assert image[:3] == (f"image/{kind.lower()}", 300, 200)
    thumbnail = opened(image.thumbnail)
    assert (thumbnail.format, thumbnail.size) == ("WEBP", (60, 40))
    assert thumbnail.convert("RGBA").getpixel((30, 20)) == pytest.approx(shown, abs=6)


async def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "private"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = picture("JPEG", exif=exif, icc_profile=profile)
    image = await examine(photo, 60)
    assert (image.width, image.height, opened(image.thumbnail).size) == (200, 300, (40, 60))
    assert b"private" in photo and b"private" not in image.thumbnail
    assert opened((await examine(photo, 64, square=True)).thumbnail).size == (64, 64)


async def test_nothing_else_is_an_image():
    for content in (
        b"",
        b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
        b"GIF89a<script>alert(1)</script>",
        picture("TIFF"),
        picture("PNG")[:-40],
        picture("PNG", (301, 200)),
    ):
        assert await examine(content, 60) is None
