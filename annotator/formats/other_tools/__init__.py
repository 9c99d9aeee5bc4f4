"""Other annotation tools' exports."""

from annotator.formats.kinds import Kind
from annotator.formats.other_tools import bioc, label_studio_csv, medcat, pubtator

KINDS: tuple[Kind, ...] = (bioc.XML, bioc.JSON, medcat.KIND, pubtator.KIND, label_studio_csv.KIND)
