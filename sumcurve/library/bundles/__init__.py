"""A run, its text and its notes in one file, which another home can load."""

from sumcurve.library.bundles.loading import load_bundle
from sumcurve.library.bundles.writing import write_bundle

__all__ = ["load_bundle", "write_bundle"]
