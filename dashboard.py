"""Entry for `streamlit run dashboard.py`."""

from sumcurve.dashboard.navigation import navigate

navigate()
