"""The two breast cancer studies, with the years until relapse or death."""

import numpy as np
import pandas as pd
from scipy.stats import CensoredData, ecdf
from statsmodels.duration.hazard_regression import PHReg, PHRegResults

FINDINGS = ["age", "meno", "size", "grade", "nodes", "pgr", "er"]
rotterdam, germany = pd.read_csv("rotterdam.csv"), pd.read_csv("gbsg.csv")
rotterdam["event"] = (rotterdam["recur"] == 1) | (rotterdam["death"] == 1)
died_first = (rotterdam["recur"] == 0) & (rotterdam["death"] == 1)
rotterdam["years"] = rotterdam["rtime"].where(~died_first, rotterdam["dtime"]) / 365.25
germany["event"], germany["years"] = germany["status"] == 1, germany["rfstime"] / 365.25


def until(women: pd.DataFrame, horizon: float) -> pd.DataFrame:
    return women.assign(years=women["years"].clip(upper=horizon), event=women["event"] & (women["years"] <= horizon))


def kaplan_meier_risk(women: pd.DataFrame, horizon: float) -> float:
    return float(ecdf(CensoredData.right_censored(women["years"], ~women["event"])).cdf.evaluate(horizon))


def cox_terms(women: pd.DataFrame) -> pd.DataFrame:
    terms = women[FINDINGS].assign(age=women["age"] / 10, grade=women["grade"] == 3).astype(float)
    return terms.assign(**np.log2(1 + terms[["nodes", "pgr", "er"]]))


def cox(women: pd.DataFrame, terms: pd.DataFrame) -> PHRegResults:
    early = until(women, 5)
    return PHReg(early["years"], terms, early["event"], ties="efron").fit()
