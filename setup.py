"""The C extensions, without which lifebatch runs on NumPy. All else is in pyproject.toml."""

import os
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

from building import compilers


class BuildWithAnyCompiler(build_ext):
    def build_extension(self, extension):
        output = Path(self.get_ext_fullpath(extension.name))
        try:
            compilers.compiler_for_this_machine().build(list(map(Path, extension.sources)), output)
        except (compilers.BuildError, OSError) as error:
            # For an optional extension, setuptools turns this into a warning and goes on.
            raise CompileError(str(error)) from None


def extension(name, folder):
    sources = [path.as_posix() for path in compilers.sources_in(folder)]
    is_optional = not os.environ.get("LIFEBATCH_REQUIRE_NATIVE")
    return Extension(name, sources, py_limited_api=True, optional=is_optional)


if compilers.is_wanted() or os.environ.get("LIFEBATCH_REQUIRE_NATIVE"):
    setup(
        ext_modules=[extension(name, folder) for name, folder in compilers.EXTENSIONS.items()],
        cmdclass={"build_ext": BuildWithAnyCompiler},
        options={"bdist_wheel": {"py_limited_api": "cp311"}},
    )
else:
    setup()
