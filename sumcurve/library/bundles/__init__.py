"""A run, its text, votes, decisions and notes in one file, which another home can load."""

from sumcurve.library.bundles.loading import load_bundle
from sumcurve.library.bundles.writing import bundle_warnings, write_bundle

__all__ = ["bundle_warnings", "load_bundle", "write_bundle"]
