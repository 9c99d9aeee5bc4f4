import pytest

from annotator.formats.identifiers import is_identifier

IDENTIFIERS = """mrn|MRN #|Patient Name|patient_name|PatientID|patient.id|Pt Name|Patient's name
|Name|Name column 4|Surname|LastName|first_name|name.family|Patient|DOB|PatientDOB|Date of Birth
|birthDate|SUBJECT_ID|HADM_ID|Record No.|Hospital number|NHS Number|SSN|Address Line 1|ZIP|E-mail
|Phone2|author.name|username|Name of patient|Geburtsdatum|Prénom|Фамилия|氏名|column 2
|D.O.B.|M.R.N.|Name (Last, First)|phonenumber|DoB|Patient DoB|NHSnumber|PATIENTFIRSTNAME|USUBJID
|medicalrecordnumber|emailaddress|Mobile Number|patient_nbr|dt_birth"""
OTHERS = """ward|drug_name|File name|Test Name|age|sex|patient_age|birth_weight|date|note_type
|Subject|category|rating|diagnosis_code|id|note_id|split|source|forum|kind|Comments|path"""


@pytest.mark.parametrize(
    ("headings", "expected"), [(IDENTIFIERS, True), (OTHERS, False)], ids=["in", "out"]
)
def test_headings(headings, expected):
    assert [x for x in headings.split("|") if is_identifier(x.strip()) != expected] == []
