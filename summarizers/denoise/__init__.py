"""`denoise=true`: drop other stories, boilerplate, stray sentences and near-copies."""
