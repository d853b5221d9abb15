"""The downloads that the page and the API both give."""

from django.http import StreamingHttpResponse

from common.downloads import download
from exchange.exporting.counting import card_of
from exchange.exporting.export import Export
from exchange.exporting.files import written


def file_response(export: Export) -> StreamingHttpResponse:
    file = written(export)
    return download(file.chunks, export.title, file.suffix, file.content_type)


def card_response(export: Export) -> StreamingHttpResponse:
    return download([card_of(export)], f"{export.title} card", "md", "text/markdown; charset=utf-8")
