"""How large things may be. Each limit is far above real use, and listed in docs/files.md."""

MB = 1024 * 1024

DOCUMENT_CHARACTERS = 1_000_000
MENTIONS_PER_DOCUMENT = 50_000
FRAGMENTS_PER_MENTION = 100
COVERED_CHARACTERS = 8_000_000  # by all of a document's mentions, since an .ann quotes each
ANN_LINES = 200_000
NAME_CHARACTERS = 500
LABEL_CHARACTERS = 100
NOTE_CHARACTERS = 10_000
GUIDELINE_CHARACTERS = 200_000
LABELS_PER_PROJECT = 1_000
PARTS_OF_A_KIND = 10_000  # in a file: types of attribute, or one type's values, and so on
COLUMNS = 1_000

FILE_BYTES = 16 * MB  # a .txt, .ann or .conf; a row of a table
PARSED_WHOLE_BYTES = 128 * MB  # a .json; a line of JSON Lines; a .docx or .xlsx, unpacked
JSON_VALUES = 5_000_000  # in a .json; each takes about a hundred bytes of memory
UPLOAD_BYTES = 1024 * MB
ZIP_UNPACKED_BYTES = 4096 * MB
TERMINOLOGY_UNPACKED_BYTES = 65_536 * MB  # a whole release, of which only a part is read
ZIP_ENTRIES = 500_000
GZIP_RATIO = 500  # of a .gz file's content to its size, beyond FILE_BYTES
MARKUP_BYTES = 32 * MB  # an RTF or HTML file; an HL7 message
MESSAGE_PARTS = 200_000  # the segments, fields and components of an HL7 message
PARSER_BYTES = 1024 * MB  # of memory, to read one PDF, RTF, HTML, .xls or .ods file
PARSER_SECONDS = 60  # of the processor's time, for the same


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"
