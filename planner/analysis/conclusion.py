"""What a batch of cases comes to, in a few sentences."""

import pandas as pd

SHOWN_SHARE = 0.005  # a case that is this close to the base costs about the same


def _against_the_base(case: "pd.Series[float]", base: "pd.Series[float]") -> str:
    def change(name: str) -> str:
        usd = case[name] - base[name]
        return f"${abs(usd):,.0f} {'more' if usd >= 0 else 'less'}"

    return f"{change('cash')} cash than the base and {change('left_to_pay')} left to pay"


def _of_plans(cases: pd.DataFrame) -> list[str]:
    """Cash alone would favour a case that puts its payments off, so cases are ranked by their net cost."""
    priced = cases.dropna(subset=["net_cost", "left_to_pay"]).set_index("case")[["net_cost", "cash", "left_to_pay"]]
    if cases["case"].iloc[0] not in priced.index:
        return ["The base has no total, so nothing can be compared with it."]
    base, costs = priced.iloc[0], priced["net_cost"]
    sentences = [f"The base takes ${base['cash']:,.0f} in cash, and leaves ${base['left_to_pay']:,.0f} to pay."]
    for words, place in (("dearest", int(costs.argmax())), ("cheapest", int(costs.argmin()))):
        if abs(costs.iloc[place] - base["net_cost"]) > SHOWN_SHARE * base["net_cost"]:
            name = priced.index[place]
            sentences.append(f"The {words} case is {name}, with {_against_the_base(priced.iloc[place], base)}.")
    return sentences if len(sentences) > 1 or len(priced) == 1 else [*sentences, "Every case costs about the same."]


def _of_grids(cases: pd.DataFrame) -> list[str]:
    """Only cases that serve as many rows as the base can be compared with it."""
    alike = cases[cases["grid_rows_served"] == cases["grid_rows_served"].iloc[0]].set_index("case")
    costs = alike["grid_cost_per_month"]
    if costs.empty:
        return []
    spread = f"from ${costs.min():,.0f} ({costs.idxmin()}) to ${costs.max():,.0f} ({costs.idxmax()})"
    return [f"Of the {len(alike):,} cases that serve as many rows as the base, all rows cost {spread} a month."]


def conclusion(cases: pd.DataFrame) -> str:
    """The first case is the base."""
    sentences = _of_plans(cases) if "net_cost" in cases else _of_grids(cases) if "grid_rows_served" in cases else []
    if failed := int(cases["error"].notna().sum()):
        sentences.append(f"{failed:,} of {len(cases):,} cases have no total.")
    return " ".join(sentences)
