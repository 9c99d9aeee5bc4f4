"""National editions of SNOMED CT, its associations and its definitions."""

import sqlite3
from contextlib import closing

import pytest

from annotator.terminology.models import Terminology, terminologies_folder
from annotator.terminology.preview import preview_files
from tests.support import files
from tests.support import terminologies as made
from tests.support.terminologies import FINDING, GB, HEART_ATTACK, MYALGIA, OLD, SITE, US

AU, CLINICAL, PHARMACY = "32570271000036106", "999001261000000100", "999000691000001104"
AMERICAN, BRITISH = (
    ["Edema", "Acetaminophen", "Epinephrine"],
    ["Oedema", "Paracetamol", "Adrenaline"],
)
INTERNATIONAL = {US: AMERICAN, GB: ["Oedema", "Paracetamol", "Epinephrine"]}
UK = INTERNATIONAL | {CLINICAL: ["Oedema"], PHARMACY: ["Paracetamol", "Adrenaline"]}


def previewed(folder, preferred, language):
    """`preferred` has the terms that each language reference set prefers."""
    terms = dict(zip(AMERICAN + BRITISH, (100001, 100002, 100003) * 2, strict=True))
    ids = {term: 7_000_000 + n for n, term in enumerate(terms)}
    contents = {
        "c.txt": made.rf2_file("definitionStatusId", [(terms[x], 1, 1) for x in AMERICAN]),
        "d.txt": made.rf2_file(
            made.DESCRIPTION_COLUMNS,
            [(ids[x], 1, code, "en", made.SYNONYM, x, 1) for x, code in terms.items()],
        ),
        "l.txt": made.rf2_file(
            "refsetId referencedComponentId acceptabilityId",
            [(x + y, 1, x, ids[y], made.PREFERRED) for x, own in preferred.items() for y in own],
        ),
    }
    return preview_files([files.write(folder / "release", contents)], {"language": language})


@pytest.mark.parametrize(
    ("preferred", "language", "terms"),
    [
        (INTERNATIONAL, "", AMERICAN),
        (UK, "", BRITISH),
        (UK, "en", BRITISH),
        (UK, "en-GB", BRITISH),
        (UK, f"{CLINICAL},{PHARMACY}", BRITISH),
        (UK, "en_us", AMERICAN),
        ({US: AMERICAN, AU: BRITISH}, "", BRITISH),
        ({US: AMERICAN, AU: BRITISH}, "en-AU", BRITISH),
        ({US: AMERICAN, "123456": ["Oedema"]}, "", ["Oedema", *AMERICAN[1:]]),
        ({US: AMERICAN, "123456": AMERICAN, AU: ["Oedema"]}, "", ["Oedema", *AMERICAN[1:]]),
    ],
)
def test_an_edition_gets_its_own_terms(tmp_path, preferred, language, terms):
    preview = previewed(tmp_path, preferred, language)
    assert [concept.term for concept in preview.first] == terms
    assert preview.notes[0].startswith("Preferred terms follow")


def test_a_dialect_that_the_release_lacks_is_not_replaced_in_silence(tmp_path):
    [note] = previewed(tmp_path, INTERNATIONAL, "en-AU").notes
    assert note.startswith(
        "None of the release's sets is known to be en-AU. Preferred terms follow en-GB"
    )


def test_a_set_that_the_release_lacks_is_refused(tmp_path):
    assert f"no language “{AU}”" in previewed(tmp_path, UK, f"{CLINICAL} {AU}").fault


def replacements(code):
    found = Terminology.objects.get().source.describe(code).replacements
    return [(x.code, x.association) for x in found]


def test_associations_keep_their_kind_and_the_surest_is_first(shelf):
    rows = [
        ("b", 1, "900000000000523009", OLD, FINDING),
        ("c", 0, "900000000000527005", OLD, HEART_ATTACK),
        ("d", 1, "900000000000524003", OLD, SITE),  # moved to a namespace
        ("e", 1, "900000000000525002", SITE, "555555"),  # moved from
    ]
    more = made.rf2_file("refsetId referencedComponentId targetComponentId", rows)
    shelf.load(made.rf2() | {"associations.txt": more})
    assert replacements(OLD) == [(MYALGIA, "replaced by"), (FINDING, "possibly equivalent to")]
    assert replacements("555555") == [(SITE, "same as")]


def test_a_file_of_the_first_format_has_replacements_of_no_kind(shelf):
    shelf.load(made.rf2())
    file = terminologies_folder() / Terminology.objects.get().file_name
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "ALTER TABLE replacement DROP association; DROP TABLE definition; PRAGMA user_version=1"
        )
    assert replacements(OLD) == [(MYALGIA, "")]


def test_a_text_definition_is_no_synonym(shelf):
    rows = [(8_000_000, 0, MYALGIA, "en", "900000000000550004", "Withdrawn.", 1)]
    rows += [(8_000_001, 1, MYALGIA, "en", "900000000000550004", "It hurts.", 1)]
    shelf.load(made.rf2() | {"definitions.txt": made.rf2_file(made.DESCRIPTION_COLUMNS, rows)})
    concept = shelf.concept(MYALGIA)
    assert (concept["definition"], concept["synonyms"]) == ("It hurts.", ['"Sore" muscle'])
