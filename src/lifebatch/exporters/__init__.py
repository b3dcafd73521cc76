"""The exporters. Each built-in one is a module that uses only the public API, like any plug-in."""
