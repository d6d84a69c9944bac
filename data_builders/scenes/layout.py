"""The name under which `svg` was released."""

from punsuite.data_builders.scenes.svg import SIZE, to_svg

__all__ = ["SIZE", "to_svg"]
