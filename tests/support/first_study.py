"""What any working installation can do: take a spreadsheet to a report."""

import re

from openpyxl import Workbook

TEXT = "Ada met Charles in London, and wrote to Mary in Paris."


def report_on(site, rows):
    """The words of the report on a workbook with these rows."""
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(site.folder / "coded.xlsx")
    site.run("importdata", "coded.xlsx", "--project", "Letters", "--round-per-file")
    site.run("report", "--project", "Letters", "--output", "report.html", timeout=900)
    page = (site.folder / "report.html").read_text("utf-8")
    return " ".join(re.sub(r"<(style|svg).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def check_labels(site):
    """They agree on 32 of 40, and by chance on half, so kappa is 0.60."""
    pairs = [("yes", "yes"), ("no", "no")] * 16 + [("yes", "no"), ("no", "yes")] * 4
    rows = [(f"Letter number {number}", *pair) for number, pair in enumerate(pairs)]
    assert re.search(
        r"(?i)kappa\D{0,80}0\.60\b", words := report_on(site, [("text", "Ann", "Łucja"), *rows])
    ), words


def check_spans(site):
    """Both mark the same spans, so gamma is 1."""
    marked = [(0, 3, "Person"), (8, 15, "Person"), (19, 25, "Place"), (40, 44, "Person"), (48, 53, "Place")]
    rows = [
        (f"letter-{number}", f"{TEXT} Yours, no. {number}.", coder, *span)
        for number in range(12)
        for coder in ("Ann", "Łucja")
        for span in marked[number % 3 :]
    ]
    words = report_on(site, [("id", "text", "coder", "start", "end", "label"), *rows])
    assert re.search(r"(?i)gamma\D{0,80}1\.00\b", words), words
