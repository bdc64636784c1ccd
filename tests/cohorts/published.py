import pandas as pd

PHASE_ONE = [*range(1, 833), *range(1590, 2414), *range(3233, 4280), *range(5816, 6732), *range(7747, 8429)]
DIAGNOSES = ["ARF/MOSF w/Sepsis", "CHF", "COPD", "Cirrhosis", "Colon Cancer", "Coma", "Lung Cancer", "MOSF w/Malig"]


def as_published(bundled):
    """The bundled rows in the source's words, with rows of phase II and deaths on day 3 that must be left out."""
    table = bundled.assign(
        sex=bundled["sex"].map({0: "female", 1: "male"}),
        dzgroup=bundled["dzgroup"].map(dict(enumerate(DIAGNOSES, start=1))),
        cancer=bundled["cancer"].map({1: "metastatic", 2: "yes", 3: "no"}),
        dnr=bundled["dnrday"].notna().map({True: "dnr after sadm", False: "no dnr"}),
        dnrday=bundled["dnrday"].fillna(bundled["slos"]),
    )
    early = table[: len(PHASE_ONE) - len(table)].assign(d_time=3)
    first = pd.concat([early, table]).assign(sno=PHASE_ONE)
    second = table[:8].assign(sno=[833, 1589, 2414, 3232, 4280, 5815, 6732, 8429])
    return pd.concat([first, second]).rename(columns={"num_co": "num.co", "cancer": "ca", "d_time": "d.time"})
