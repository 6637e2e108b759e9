"""A chart as a file, drawn offline."""

from sumcurve.reports.charts.line_chart import ChartSpec

IMAGE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_WIDTH = 560


def chart_image(chart: ChartSpec, kind: str) -> bytes:
    import vl_convert

    sized = chart | {"width": _WIDTH, "background": "white", "padding": 12}
    if kind == "svg":
        return vl_convert.vegalite_to_svg(sized, allowed_base_urls=[]).encode()
    if kind == "png":
        return vl_convert.vegalite_to_png(sized, scale=3, allowed_base_urls=[])
    return vl_convert.vegalite_to_pdf(sized, allowed_base_urls=[])
