from collections.abc import Iterable

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(
    chunks: Iterable[str] | Iterable[bytes], title: str, suffix: str, content_type: str
) -> StreamingHttpResponse:
    name = f"{slugify(title, allow_unicode=True)[:120] or 'accordant'}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def svg_response(drawing: str) -> HttpResponse:
    """A chart is its own document, so it may carry the styles that a page may not."""
    headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HttpResponse(drawing, content_type="image/svg+xml; charset=utf-8", headers=headers)
