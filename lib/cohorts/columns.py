"""The column dictionary: names, codes and plausible ranges. Labels and units are in the text catalogue."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    """`codes` lists the values of a category; a measurement has none, and lies between `low` and `high`.

    `nominal` codes have no order. `round_cuts` are thresholds that a clinician might write into a rule, and
    `si_factor` turns a conventional unit into the SI one. A column that is `known_later` would leak the outcome.
    """

    name: str
    low: float = 0
    high: float = 1
    codes: tuple[int, ...] = ()
    decimals: int = 0
    nominal: bool = False
    round_cuts: tuple[float, ...] = ()
    si_factor: float | None = None
    known_later: bool = False


YES_NO = (0, 1)
_AGE = Column("age", 18, 110, round_cuts=(45, 50, 55, 60, 65))
HEART_DISEASE = (
    _AGE,
    Column("sex", codes=YES_NO),
    Column("cp", codes=(1, 2, 3, 4), nominal=True),
    Column("trestbps", 0, 260, round_cuts=(120, 130, 140, 150, 160)),
    Column("chol", 0, 700, round_cuts=(200, 220, 240, 260, 300), si_factor=1 / 38.67),
    Column("fbs", codes=YES_NO),
    Column("restecg", codes=(0, 1, 2), nominal=True),
    Column("thalach", 40, 230, round_cuts=(120, 130, 140, 150, 160, 170)),
    Column("exang", codes=YES_NO),
    Column("oldpeak", -4, 8, decimals=1, round_cuts=(0, 0.5, 1, 1.5, 2, 3)),
    Column("slope", codes=(1, 2, 3), nominal=True),
    Column("ca", codes=(0, 1, 2, 3)),
    Column("thal", codes=(3, 6, 7), nominal=True),
    Column("num", codes=(0, 1, 2, 3, 4)),
)
HEART_FAILURE = (
    _AGE,
    Column("anaemia", codes=YES_NO),
    Column("creatinine_phosphokinase", 0, 10_000),
    Column("diabetes", codes=YES_NO),
    Column("ejection_fraction", 5, 90),
    Column("high_blood_pressure", codes=YES_NO),
    Column("platelets", 10_000, 1_000_000),
    Column("serum_creatinine", 0, 15, decimals=1, si_factor=88.4),
    Column("serum_sodium", 100, 160),
    Column("sex", codes=YES_NO),
    Column("smoking", codes=YES_NO),
    Column("time", 0, 400, known_later=True),
    Column("DEATH_EVENT", codes=YES_NO),
)
SUPPORT_FINDINGS = (
    _AGE,
    Column("num_co", 0, 9),
    Column("scoma", 0, 100),
    Column("hday", 1, 200),
    Column("meanbp", 0, 200),
    Column("hrt", 0, 300),
    Column("resp", 0, 100),
    Column("temp", 30, 43, decimals=1),
    Column("wblc", 0, 200, decimals=1),
    Column("pafi", 0, 900),
    Column("alb", 0, 10, decimals=1, si_factor=10),
    Column("bili", 0, 70, decimals=1, si_factor=17.1),
    Column("crea", 0, 25, decimals=1, si_factor=88.4),
    Column("sod", 100, 190),
    Column("ph", 6.5, 8, decimals=2),
    Column("diabetes", codes=YES_NO),
    Column("dementia", codes=YES_NO),
    Column("sex", codes=YES_NO),
    Column("dzgroup", codes=(1, 2, 3, 4, 5, 6, 7, 8), nominal=True),
    Column("cancer", codes=(1, 2, 3), nominal=True),
)
SUPPORT = (
    *SUPPORT_FINDINGS,
    Column("prg2m", decimals=2),
    Column("dnrday", -100, 400),
    Column("slos", 3, 400),
    Column("death", codes=YES_NO),
    Column("d_time", 4, 2100, known_later=True),
)
BREAST_FINDINGS = (
    _AGE,
    Column("meno", codes=YES_NO),
    Column("size", codes=(1, 2, 3)),
    Column("grade", codes=(1, 2, 3)),
    Column("nodes", 0, 60, round_cuts=(0, 1, 3, 9)),
    Column("pgr", 0, 6000, round_cuts=(10, 20, 100)),
    Column("er", 0, 6000, round_cuts=(10, 20, 100)),
)
_HORMONES = Column("hormon", codes=YES_NO)
ROTTERDAM = (
    *BREAST_FINDINGS,
    Column("year", 1978, 1993),
    _HORMONES,
    Column("chemo", codes=YES_NO),
    Column("rtime", 1, 8000),
    Column("recur", codes=YES_NO),
    Column("death", codes=YES_NO),
    Column("dtime", 1, 8000, known_later=True),
)
GERMAN_TRIAL = (*BREAST_FINDINGS, _HORMONES, Column("rfstime", 1, 3000), Column("status", codes=YES_NO))
ORDER_BY_DAY_3 = Column("early_order", codes=YES_NO)
COLUMNS = {column.name: column for column in (*HEART_DISEASE, *HEART_FAILURE, *SUPPORT, ORDER_BY_DAY_3)}

PREDICTORS = tuple(column.name for column in HEART_DISEASE[:-1])
FAILURE_PREDICTORS = tuple(column.name for column in HEART_FAILURE[:-1])
# "shared" are those that all four hospitals recorded for most patients.
PREDICTOR_SETS = {
    "shared": ("age", "sex", "cp", "trestbps", "restecg", "thalach", "exang", "oldpeak"),
    "all": PREDICTORS,
}
ZERO_MEANS_MISSING = ("trestbps", "chol")

SITE_ROWS = {"cleveland": 303, "hungarian": 294, "switzerland": 123, "va": 200}
FAILURE_ROWS = 299


def describe(feature: str | Column) -> Column:
    """A bare name is looked up among the bundled columns, and is otherwise taken for a measurement."""
    if isinstance(feature, Column):
        return feature
    return COLUMNS.get(feature) or Column(feature, -math.inf, math.inf, decimals=3)
