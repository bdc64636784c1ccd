"""The logistic regression that the trees are compared with."""

from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

CATEGORIES = ["cp", "restecg", "slope", "thal"]
codes = (OneHotEncoder(handle_unknown="ignore", sparse_output=False), CATEGORIES)
logistic = make_pipeline(make_column_transformer(codes, remainder=StandardScaler()), LogisticRegression(max_iter=1000))
