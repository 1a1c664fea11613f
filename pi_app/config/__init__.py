"""The configuration file, read into frozen settings.

A valid TOML file is read exactly as it stands. A slip with one clear meaning is forgiven, and any
other mistake is refused with its key and what is allowed. The file is never written. The package
must not know how a setting is put to use, and opens no device.
"""
