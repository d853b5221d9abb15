"""How much is read. Each limit is well above real use; docs/files.md lists them."""

LARGEST_FILE = 2_000_000_000  # bytes
LARGEST_UNPACKED = 4_000_000_000  # bytes, in all the zips of one reading
LARGEST_WORKBOOK = 1_000_000_000  # bytes, unpacked
LARGEST_SHARED_PART = 200_000_000  # bytes of a workbook's strings or styles, which are held in memory
LARGEST_WORD = 500_000_000  # bytes of a Word document, unpacked
LARGEST_WORD_XML = 100_000_000  # bytes of those that are XML
LARGEST_DOCBIN = 1_000_000_000  # bytes, unpacked; spaCy holds it all in memory
MOST_COMPRESSION = 200  # text packs to a tenth or so
ALWAYS_UNPACKED = 50_000_000  # bytes, however well they pack
MOST_FILES = 500_000
DEEPEST_ZIP = 4
LARGEST_XML = 64_000_000  # bytes
DEEPEST_XML = 200  # elements within one another
LONGEST_LINE = 64_000_000
MOST_COLUMNS = 16_384  # Excel's own limit, which its CSV files sometimes reach with empty cells
LONGEST_TEXT = 5_000_000
LONGEST_ID = 255
LONGEST_SPAN_ID = 64
LONGEST_NAME = 150
LONGEST_CHAIN_NAME = 150
LONGEST_VALUE = 2_000
DEEPEST_META = 20
MOST_VOTES = 1_000  # on one item, in a table of counts
MOST_CROSSED = 200_000  # items in a cross-table
MOST_SPANS = 50_000
MOST_RELATIONS = 50_000
MOST_PIECES = 100  # of one span


def too_many_spans(count: int) -> str:
    return f"one submission has {count:,} spans; the limit is {MOST_SPANS:,}."
