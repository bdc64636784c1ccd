"""Rules that take the English on a page, and hold each verdict to the numbers printed with it.

They use nothing from `lib`. Each returns the verdict that it found, and fails if the numbers call for another.
"""

import re
from decimal import Decimal

NUMBER = r"[+-]?\d+(?:\.\d+)?"


def numbers(pattern, page):
    """`#` stands for a number. They come back exact, as printed."""
    found = re.search(pattern.replace("#", f"({NUMBER})"), page)
    assert found, (pattern, page)
    return [Decimal(each) for each in found.groups()]


def only(page, choices):
    """Of phrases that exclude each other, the page has just the first whose condition holds."""
    expected = next(phrase for phrase, holds in choices.items() if holds)
    assert [phrase for phrase in choices if phrase in page] == [expected], page
    return expected


def fit(page):
    leaves, train, hidden = numbers(r"With # leaves, the tree is right for (?:only )?#% .*? #% of unseen", page)
    wide = train - hidden >= 15
    if "best setting tried" in page:
        return only(page, {"but it still overfits": wide, "is the best setting tried.": True})
    best, best_leaves = numbers(r"best setting reaches (?:only )?#% with # leaves", page)
    assert best >= hidden
    return only(
        page,
        {
            "**Overfitting, at little cost": wide and best - hidden <= 1,
            "**Overfitting.": wide,
            "**About as good": best - hidden <= 1,
            "**Underfitting:": leaves < best_leaves and train - hidden <= 5,
            "**Below the best setting.": True,
        },
    )


def decision_map(page):
    train, _, _, high = numbers(r"#% of training patients, and #% of test patients \(95% interval #% to #%", page)
    return only(page, {"does better on its training patients": train > high, "No clear sign of overfitting": True})


def own_cut(page):
    best, yours = numbers(r"and gains #\. You gained #", page)
    best_here = max(map(Decimal, re.findall(r"\d+/\d+ \d+/\d+ 0\.\d{3} (0\.\d{3})", page)))
    assert yours <= best_here <= best
    return only(
        page, {"othing gains more": yours == best, "another predictor gains": yours == best_here, "Keep looking": True}
    )


def own_rule(page):
    yours, trees = (
        numbers(rf"{name} #% #/.*?False alarms: # #% #/", page)[-1] for name in ("Your rule", "Depth-3 tree")
    )
    return only(page, {"You were right more": yours > trees, "The tree was right more": yours < trees, "A draw": True})


def out_of_bag(page, trees):
    covered = numbers(r"Out-of-bag \d+% \d+/.*?False alarms: # #% #/#", page)[-1]
    return only(page, {"Too few trees": covered < 207, "Every patient now": trees < 50, "it stays between": True})


def voting(page):
    alone, together = numbers(r"about # mistakes each, and their vote makes \*\*#", page)
    return only(page, {"Voting corrects a mistake": together < alone, "voting did not help": True})


def contest(page):
    found = []
    for line in re.findall(r"Against .*", page):
        lead, low, high = numbers(r": # \(# to #\)", line)
        assert low <= lead <= high
        found.append(only(line, {"is ahead": low > 0, "is behind": high < 0, "no clear difference": True}))
    assert len(found) == 3
    return tuple(found)


def shuffled_noise(page):
    [drop] = numbers(r"accuracy lost (?:by shuffling the random ID )?is #%", page)
    return only(page, {"makes almost no difference": abs(drop) < 1, "chance alone can give": True})


def twins(page):
    if "fell from" in page:
        alone, now = numbers(r"fell from #% to #%", page)
    else:
        now, alone = numbers(r"importance is #% with them, and #% without", page)
    hidden = now < Decimal("0.6") * alone and alone - now >= 1
    return only(page, {"its importance fell": hidden, "do not clearly reduce it": True})


def lab(page):
    wrong, right = numbers(r"its (?:accuracy|AUC) is #%?, against #", page)
    gap = (wrong - right) * (100 if "its AUC is" in page else 1)
    return only(page, {"wrong way scores higher": gap > 2, "gains little or nothing": True})


def _off_by(page):
    """Whether the printed evidence shows risks that are too low, and too high."""
    if "calibration intercept" in page:
        _, low, high = numbers(r"intercept is # \(# to #\)", page)
        return low > 0, high < 0
    [predicted] = numbers(r"(?:mean predicted risk was|and is now) #%[,.]", page)
    low, high = numbers(r"share is #% to #%", page)
    return predicted < low, predicted > high


def level(page):
    too_low, too_high = _off_by(page)
    return only(page, {"average, too low": too_low, "average, too high": too_high, "No clear error on average": True})


def spread(page):
    if not re.search("(calibration|The) slope is", page) or "No calibration slope is given" in page:
        assert not re.search(r"slope is -?\d|too extreme|too moderate|shows no clear problem", page)
        return "no slope"
    _, low, high = numbers(r"slope is # \(# to #\)", page)
    verdict = only(page, {"are too extreme": high < 1, "are too moderate": low > 1, "shows no clear problem": True})
    if "Does the model exaggerate the differences in risk" in page:
        assert ("baseline risk cannot fix" in page) == (high < 1 or low > 1)
    return verdict


def benefit(page):
    model, everyone = numbers(r"net benefit is # per 100 patients\. Angiography for all gives #", page)
    rival = max(everyone, 0)
    low = numbers(r"those two has a 95% interval of # to", page)[0] if model > rival else 0
    return only(
        page,
        {
            "the model does best": low > 0,
            "could be chance": model > rival,
            "only ties": model == rival,
            "angiography for all does better": everyone > 0,
            "angiography for none does better": True,
        },
    )


def flattery(page):
    [model], [nobody] = (
        numbers(r"The model's accuracy is #%", page),
        numbers(r"negative (?:finds no cases, yet )?has an accuracy of #%", page),
    )
    return only(
        page, {"Accuracy misleads": model < nobody, "no better than doing nothing": model == nobody, "gets rarer": True}
    )


def repair(page):
    if "cannot be corrected this time" in page:
        assert "Brier" not in page
        return ("impossible",)
    was, now, observed = numbers(r"mean predicted risk was #% and is now #%[,.] .*?(?:to the|rate is) #%", page)
    closer, past = abs(now - observed) < abs(was - observed), (now - observed) * (was - observed) < 0
    movements = {
        "but the correction went too far": closer and past,
        "so the correction went too far": past,
        "no closer": not closer,
        ", closer to": True,
    }
    moved = only(page, movements)
    assert bool(re.search("(%,|That is) closer to", page)) == closer
    before, after, low, high = numbers(r"(?:from|was) # (?:to|and is now) # \(95% interval of the change: # to #", page)
    fell = high < 0 and after < before
    choices = {
        "The risks improved.": fell and closer and not any(_off_by(page)),
        "mean is still off": fell,
        "The risks got worse": low > 0 and after > before,
        "No clear gain": True,
    }
    return moved, only(page, choices)


def sexes(page):
    if "Too few to tell." in page:
        assert re.search(r"(Women|Men) [^W]*?(too few to tell|nobody in this group)", page)
        return "too few"
    assert "too few to tell" not in page
    gaps = numbers(r"is # percentage points \(95% interval # to #\)\. For specificity it is # \(# to #\)", page)
    apart = any(low > 0 or high < 0 for low, high in (gaps[1:3], gaps[4:]))
    return only(page, {"behaves differently": apart, "No clear difference was found": True})
