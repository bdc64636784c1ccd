"""Seeded tables that a teacher might bring, each odd in its own way."""

import numpy as np
import pandas as pd

from lib.new_case.__main__ import main


def plain(rows=160, share=0.4):
    chance = np.random.default_rng(5)
    ill = np.arange(rows) < share * rows
    chance.shuffle(ill)
    return pd.DataFrame(
        {
            "age": np.round(chance.normal(60, 10, rows) + 6 * ill),
            "lactate": np.round(chance.gamma(3, 0.6, rows) + 0.9 * ill, 1),
            "smoker": np.where(chance.random(rows) < 0.3 + 0.2 * ill, "yes", "no"),
            "ward": chance.choice(["north", "south", "east"], rows),
            "stay": np.round(chance.gamma(4, 2, rows) + 7 * ill),
            "died": ill.astype(int),
        }
    )


def _gaps():
    table, chance = plain(), np.random.default_rng(1)
    return table.mask((chance.random(table.shape) < 0.2) & (table.columns != "died"))


def _many_categories():
    table = plain(400)
    return table.assign(
        ward=[f"ward {letter}" for letter in np.random.default_rng(2).choice(list("ABCDEFGHIJKLMNOPQ"), 400)]
    )


def _no_measurement():
    table = plain()
    return table.assign(
        age=np.where(table["age"] > 62, "old", "young"), lactate=np.where(table["lactate"] > 2, "yes", "no")
    )


def _constant():
    table = plain()
    return table.assign(country="UK", version=3, transplant=(np.arange(len(table)) == 7).astype(int))


_CHINESE = {"age": "年齡", "lactate": "乳酸", "smoker": "抽菸", "ward": "病房", "stay": "住院天數", "died": "死亡"}
LATER = ("--outcome", "died", "--later", "stay")
# Each table, and the flags that go with it.
ODD = {
    "tiny": (
        lambda: plain().assign(lactate=lambda t: t["lactate"] * 1.2345e-9, age=lambda t: (t["age"] - 60) / 7e3),
        LATER,
    ),
    "huge": (lambda: plain().assign(lactate=lambda t: t["lactate"] * 1.2345e12, age=lambda t: t["age"] * 997.3), LATER),
    "constant": (_constant, LATER),
    "categories": (_many_categories, LATER),
    "gaps": (_gaps, LATER),
    "rare": (lambda: plain(700, 0.03), LATER),
    "coded": (lambda: _no_measurement().drop(columns="stay"), ("--outcome", "died", "--no-patient")),
    "chinese": (lambda: plain().rename(columns=_CHINESE), ("--outcome", "死亡", "--later", "住院天數")),
}


def write(folder, name, table=None, flags=LATER, private=True):
    """Returns the command's exit code."""
    if table is None:
        make, flags = ODD[name]
        table = make()
    folder.mkdir(exist_ok=True)
    table.to_csv(source := folder / f"{name}.source", index=False)
    code = main([str(source), *flags, "--name", name, "--to", str(folder)])
    if not private:
        edit(folder / f"{name}.toml", "private = true", "private = false")
    return code


def edit(path, old, new):
    content = path.read_text(encoding="utf-8")
    assert old in content
    path.write_text(content.replace(old, new, 1), encoding="utf-8")
