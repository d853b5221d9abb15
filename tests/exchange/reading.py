import io
import zipfile

import openpyxl
import pytest

from exchange import formats


def read(files, **choices):
    """`files` maps names to text or bytes. Returns the records and the finished reading."""
    sources = [
        formats.Source.of_bytes(name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    reading = formats.Reading(formats.Choices(**choices))
    return list(formats.read(sources, reading)), reading


def refusal(files, **choices):
    with pytest.raises(formats.BadInput) as bad:
        read(files, **choices)
    return str(bad.value)


def votes(records):
    return sorted((r.id, a.annotator, *a.labels.values()) for r in records for a in r.annotations)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, inner in files.items():
            archive.writestr(name, inner)
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()
