"""What a column's name hints at."""

import re

NAMES_A_RECORD = re.compile(
    r"\b(id|uid|uuid|mrn|nhs|nhc|ipp|identifier|pid|usubjid|(patient|pat|subject|subj|record|study|case)(id|no|nr|num))\b"
    r"|^(patient|subject|participant|person|paciente|paziente|患者|病人)$|(patienten|fall) ?(nummer|nr)|\bdossier\b"
    r"|\b(chart|hospital|hosp|patient|pat|pt|case|subject|record|file|study|unit) (no|nr|num|number|code)\b"
    r"|[編编序][號号]|(病[歷历案]|住院|門診|门诊|登記|登记)[號号]|身[分份][證证]|姓名|カルテ|患者番号"
)
MAY_NAME_A_RECORD = re.compile(r"\b(no|nr|num|number|code|key|index|row|serial|name|record|accession)\b|^\d*$")
NAMES_A_PERSON = re.compile(
    r"pa[tcz]ient|subj|participant|person|\b(pat|pt|pid|mrn|nhs|chart)\b|病[歷历案人]|患者|身[分份]"
)
# Programs add such a column when they save a table. It counts rows, and says nothing about patients.
NAMES_A_ROW = re.compile(r"^(\d*|x|unnamed \d+|index|row ?(names?|no|number|id)?)$")
# A name for a group of patients, however like an identifier it is.
NAMES_A_GROUP = re.compile(
    r"\b(site|cent(er|re)|ward|clinic|practice|facility|doctor|physician|surgeon|provider|region|icu)\b"
    r"|\bhospital (id|code)\b|^(hospital|hosp|inst|institution|country)$|[醫医][院師师生]|病房|科[別别室]"
)
_SPAN = r"([dmy]|days?|weeks?|mo|mos|months?|yrs?|years?|time)"
NAMES_FOLLOW_UP = re.compile(
    r"follow ?up|\bfu\b|\bfu ?time|^time( in)?( days?| months?| years?)?$|surviv"
    # Alone, or with a time or a status: elsewhere OS is the left eye.
    rf"|^os$|\b(os|surv|event) ?({_SPAN}|status|event)\b|\b{_SPAN} os\b|\b(pfs|dfs|rfs|efs|dss|dmfs|pfi|dfi|ttp|tte)\b"
    r"|\blast (contact|seen|known)\b|überleb|\bsurvie\b|\bsuivi\b|superviv|seguimiento|sobrevi|sopravviv"
    r"|追[蹤踪]|[隨随][訪访]|存活|生存"
)
NAMES_A_STAY = re.compile(
    r"\b[hs]?los\b|\bstay\b|lengthofstay|\b(hospital|icu|inpatient) days\b|\b(days|time) in (hospital|icu)\b"
    r"|verweildauer|住院(天|日[數数]|[時时][間间長长])"
)
NAMES_THE_FUTURE = re.compile(
    rf"{NAMES_FOLLOW_UP.pattern}|{NAMES_A_STAY.pattern}|discharg|\b(time|days|months|years) (to|until)\b"
    r"|\b(death|died|dead|mortality|autopsy|outcome|censored)\b|readmi|\bpost ?op|entlass|出院|死亡|[術术][後后]"
)
# Any length of time. Only its values can tell whether it is follow-up.
NAMES_A_SPAN = re.compile(r"time|days|weeks|months|years|\byrs\b|^t ?\d?$|[時时][間间]|[天月年][數数]")
NAMES_A_SPAN_SO_FAR = re.compile(r"\b(age|since|ago|before|duration|pack|onset|symptoms?|door)\b")
NAMES_THE_PAST = re.compile(r"\b(history|hx|family|prior|previous|past|predicted|expected)\b|家族|既往|病史")
# Findings and drugs that only sound like the future.
NAMES_THE_PRESENT = re.compile(
    r"(vaginal|nipple|nasal|ear|eye|urethral|wound) discharge|dead space|\b5 fu\b|los angeles"
)
NAMES_A_DATE = re.compile(
    r"\b((?<!to )date|dob|dt|fecha|admitted|born)\b|datum|(adm|admit|birth)date|日期|[院生術术診诊]日$|日付"
)
NAMES_A_VISIT = re.compile(r"\b(event name|visit|timepoint|time point|wave)\b|訪視|访视|時間點|时间点")


def words(name: str) -> str:
    """`patientID` and `patient_id` both become "patient id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def has(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.search(words(name)) is not None


def is_a_number_for_people(name: str) -> bool:
    """Such a column is never a date or a pair of numbers, whatever its cells look like."""
    return has(NAMES_A_RECORD, name) and not has(NAMES_A_DATE, name)
