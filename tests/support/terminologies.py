"""Invented terminologies in the exact layouts of the real ones. No code in them is a real one."""

import io

import openpyxl

FINDING, HEART_ATTACK, MYALGIA, OLD, SITE = (
    "100005",
    "999000011000000103",
    "200004",
    "300006",
    "400000",
)
US, GB = "900000000000509007", "900000000000508004"
FULL_NAME, SYNONYM = "900000000000003001", "900000000000013009"
PREFERRED, ACCEPTABLE = "900000000000548007", "900000000000549004"
DESCRIPTIONS = "Snapshot/Terminology/sct2_Description_Snapshot-en_XX_20260131.txt"
CONCEPTS = "Snapshot/Terminology/sct2_Concept_Snapshot_XX_20260131.txt"
RELATIONSHIPS = "Snapshot/Terminology/sct2_Relationship_Snapshot_XX_20260131.txt"
DESCRIPTION_COLUMNS = "conceptId languageCode typeId term caseSignificanceId"

# Each with its concept, whether it is active, and the dialects that prefer it.
_TERMS = [
    (FINDING, FULL_NAME, "Clinical finding (finding)", 1, (US, GB)),
    (HEART_ATTACK, FULL_NAME, "Infarct of the heart (disorder)", 1, (US, GB)),
    (HEART_ATTACK, SYNONYM, "Heart attack", 1, ()),
    (HEART_ATTACK, SYNONYM, "Ischemic heart injury", 1, (US,)),
    (HEART_ATTACK, SYNONYM, "Ischaemic heart injury", 1, (GB,)),
    (HEART_ATTACK, SYNONYM, "Cardiac apoplexy", 0, ()),
    (MYALGIA, FULL_NAME, "Muscle pain (of Ménière's kind) (finding)", 1, (US, GB)),
    (MYALGIA, SYNONYM, '"Sore" muscle', 1, ()),
    (MYALGIA, SYNONYM, "Muscle pain", 1, (US, GB)),
    (OLD, FULL_NAME, "Muscular rheumatism (disorder)", 1, (US, GB)),
    (SITE, FULL_NAME, "Muscle (body structure)", 1, (US, GB)),
]


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def rf2_file(columns, rows, time="20260131"):
    """Each row has its id and whether it is active, and then its own columns."""
    lines = [["id", "effectiveTime", "active", "moduleId", *columns.split()]]
    lines += [[id_, time, active, "900000000000207008", *own] for id_, active, *own in rows]
    return "".join("\t".join(map(str, cells)) + "\r\n" for cells in lines)


def rf2():
    codes = (FINDING, HEART_ATTACK, MYALGIA, OLD, SITE)
    numbered = list(enumerate(_TERMS, start=7_000_010))
    concepts = rf2_file("definitionStatusId", [(x, int(x != OLD), "1") for x in codes])
    links = [(HEART_ATTACK, FINDING, 1, "116680003"), (MYALGIA, FINDING, 1, "116680003")]
    links += [(MYALGIA, HEART_ATTACK, 0, "116680003"), (MYALGIA, SITE, 1, "363698007")]
    return {
        CONCEPTS: concepts,
        "Full/Terminology/sct2_Concept_Full_XX_20260131.txt": concepts
        + concepts.partition("\n")[2],
        DESCRIPTIONS: rf2_file(
            DESCRIPTION_COLUMNS,
            [(n, on, code, "en", kind, term, "1") for n, (code, kind, term, on, _) in numbered],
        ),
        RELATIONSHIPS: rf2_file(
            "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
            [(n, on, a, b, 0, kind, "1", "1") for n, (a, b, on, kind) in enumerate(links)],
        ),
        "Snapshot/Refset/der2_cRefset_LanguageMONOSnapshot-en_XX_20260131.txt": rf2_file(
            "refsetId referencedComponentId acceptabilityId",
            [
                (f"{n}-{dialect}", 1, dialect, n, PREFERRED if dialect in own else ACCEPTABLE)
                for n, (*_, own) in numbered
                for dialect in (US, GB)
            ],
        ),
        "Snapshot/Refset/der2_cRefset_AssociationReferenceSnapshot_XX_20260131.txt": rf2_file(
            "refsetId referencedComponentId targetComponentId",
            [("a", 1, "900000000000526001", OLD, MYALGIA)],
        ),
        "Readme.txt": "Invented.",
    }


def meddra():
    def file(width, *rows):
        return "".join("$".join([*x, *[""] * (width - len(x))]) + "$\r\n" for x in rows).encode(
            "cp1252"
        )

    gap = [""] * 6
    return {
        "MedAscii/llt.asc": file(
            11,
            ["19000001", "Céphalée", "19000001", *gap, "Y"],
            ["19000002", "Sore head", "19000001", *gap, "Y"],
            ["19000003", "Head NOS", "19000001", *gap, "N"],
        ),
        "MedAscii/pt.asc": file(11, ["19000001", "Céphalée"]),
        "MedAscii/mdhier.asc": file(
            12,
            [
                "19000001",
                "21",
                "22",
                "23",
                "Céphalée",
                "Aches",
                "Pains",
                "General",
                "G",
                "",
                "13",
                "N",
            ],
            [
                "19000001",
                "11",
                "12",
                "13",
                "Céphalée",
                "Heads",
                "Brains",
                "Nerves",
                "N",
                "",
                "13",
                "Y",
            ],
        ),
        "MedAscii/meddra_release.asc": "29.0$English$$$$\r\n",
    }


def mrconso():
    rows = [
        ("C0000001", "ENG", "S", "ONE", "Head hurts", "N"),
        ("C0000001", "ENG", "P", "TWO", "Headache", "N"),
        ("C0000001", "ENG", "S", "ONE", "Headache NOS", "O"),
        ("C0000001", "GER", "P", "ONE", "Kopfschmerz", "N"),
        ("C0000002", "ENG", "P", "ONE", "Head vapours", "O"),
    ]
    return {
        "META/MRCONSO.RRF": "".join(
            f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||{source}|PT|1|{term}|0|{suppress}||\n"
            for cui, language, status, source, term, suppress in rows
        )
    }


OBO = r"""format-version: 1.4
data-version: releases/2026-01-02/x.obo

[Term]
id: X:1
name: ache\! badly {source="me"} ! a comment
alt_id: X:9
synonym: "a \"hurt\" ! really" EXACT []

[Typedef]
id: part_of

[Term]
id: X:2
name: headache
is_a: X:1 {inferred="true"} ! ache
is_a: IMPORTED:1

[Term]
id: X:3
name: obsolete head ache
is_obsolete: true
replaced_by: X:2
"""
