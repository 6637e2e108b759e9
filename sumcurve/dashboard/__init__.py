"""The dashboard: one file a page, and the widgets that pages share."""
