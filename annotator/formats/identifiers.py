"""Which headings of a table's columns stand for a person's identifiers.

A heading is taken apart into words, so `PatientDOB`, `pt_dob` and `patient.dob` are alike. Some
words identify wherever they stand (`mrn`), and others only of a person: `patient_name` does, and
`drug_name` does not.
"""

import re
import unicodedata
from functools import lru_cache

_PERSON = (
    "patient|pat|pt|person|subject|participant|client|resident|member|subscriber|insured|child|"
    "mother|father|parent|spouse|guardian|carer|caregiver|contact|kin|donor|reporter|author|user|"
    "doctor|dr|physician|clinician|provider|nurse|surgeon|consultant|attending|gp|"
    "patienten|paciente|paziente|pacjent|pacjenta|пациент|пациента"
)
_NUMBER = "id|ids|no|nr|num|number|nbr|nummer|numero|code|key|ref|identifier"
_NAME = "name|names|nm|initials|nom|nombre|nome|naam|namn|navn|имя|ονομα"
# What a person's number may be called after, besides the person.
_NUMBERED = (
    "record|rec|chart|hospital|hosp|mr|nhs|chi|national|health|account|acct|insurance|policy|"
    "medicare|medicaid|passport|licen[cs]e|tax|encounter|enc|visit|admission|hadm|stay|icustay|"
    "episode|accession|case|fall|versicherten|versicherungs"
)
_PATTERNS = (
    # Anywhere in a heading, as whole words.
    r"\b(mrn|ssn|nhs|empi|mpi|csn|npi|dob|dod|bsn|cpr|pesel|dni|cpf|nir|ipp|usubjid|subjid|personnummer|снилс)\b",
    r"\b(birth ?(date|day|dt|place|time|datetime)|(date|dt|day|place) ?(of ?)?birth|born)\b",
    r"\b(death ?(date|dt|time)|date ?of ?death|social ?security|medical ?record|next ?of ?kin)\b",
    r"\b(address|addr|street|zip|zip ?code|post(al)? ?code|e ?mail|(tele|cell)?phone|tel|fax)\b",
    rf"\b(e ?mail|home|street|(tele|cell)?phone|mobile|medical ?record) ?(address|{_NUMBER})\b",
    rf"\b({_PERSON})(first|last|sur|full)name\b",
    r"\b(first|last|sur|fore|given|family|middle|maiden|full|nick|legal|birth|f|l) ?names?\b",
    rf"\b({_PERSON})s? ?(s )?({_NUMBER}|{_NAME}|first|last|dob|mrn)\b",
    rf"\b({_NUMBER}|{_NAME}) ?(of |the |de |del |du |des |do )*({_PERSON})\b",
    rf"\b({_NUMBERED}) ?({_NUMBER})\b",
    r"\b(vorname|nachname|geburtsdatum|geb ?dat(um)?|anschrift|adresse|plz|telefon\w*)\b",
    r"\b(prenom|naissance|apellidos?|nacimiento|direccion|cognome|nascita|nascimento)\b",
    r"\b(voornaam|achternaam|geboortedatum|imie|nazwisko|urodzenia|adres|prijmeni|rodne cislo)\b",
    r"\b(фио|ф и о|фамилия|отчество|рождения|адрес|телефон|ονοματεπωνυμο|επωνυμο|γεννησης|αμκα)\b",
    r"氏名|姓名|名前|生年月日|出生日期|住所|住址|電話|电话|身份证|病历号|患者 ?(id|名|番号)",
    # As the whole heading, which may have been numbered.
    rf"^(?!subject$)({_NAME}|({_PERSON})s?|identifiers?|mobile|telecom|pid)( column)?( \d+)?$",
    r"^name( (first|last|middle|given|family|text))+$",
)
_IDENTIFIER = re.compile("|".join(_PATTERNS))
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]|[0-9])|[\W_]+")
_INITIAL = re.compile(r"\b(\w)[./]")
_JSON_KEY = re.compile(r'"([^"\\]{1,64})"\s*:')


@lru_cache(maxsize=4096)
def is_identifier(heading: str) -> bool:
    """A column without a heading counts too, since it may hold anything."""
    if is_unheaded(heading):
        return True
    letters = unicodedata.normalize("NFKD", heading.replace("#", " no "))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    # The second spelling is for `DoB` and `D.O.B.`, which the first would take apart.
    spellings = _WORD_EDGE.sub(" ", bare), re.sub(r"[\W_]+", " ", _INITIAL.sub(r"\1", bare))
    return any(_IDENTIFIER.search(" ".join(x.lower().split())) for x in spellings)


def is_unheaded(heading: str) -> bool:
    """Whether it is what a table's reader calls a column without a heading."""
    return bool(re.fullmatch(r"column \d+", heading))


def holds_identifiers(cell: str) -> bool:
    """Whether a cell is a JSON object, or a list of them, with such a heading among its keys."""
    return cell.startswith(("{", "[")) and any(map(is_identifier, _JSON_KEY.findall(cell)))
