"""Setuptools as the build backend, asking for Zig as well on a machine with no compiler."""

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403

from building import compilers


def _zig_if_needed() -> list[str]:
    return [compilers.ZIG] if compilers.needs_zig() else []


def get_requires_for_build_wheel(config_settings: dict[str, str] | None = None) -> list[str]:
    return [*build_meta.get_requires_for_build_wheel(config_settings), *_zig_if_needed()]


def get_requires_for_build_editable(config_settings: dict[str, str] | None = None) -> list[str]:
    return [*build_meta.get_requires_for_build_editable(config_settings), *_zig_if_needed()]
