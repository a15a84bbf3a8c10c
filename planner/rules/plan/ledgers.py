"""Which holdings and orders count in a quarter. The fleet, the limits and the proposal all go by this."""

from planner.formula import Formula, total
from planner.rules.plan.commitments import Commitment, Holding, Order

# Each amount counts from a commitment's first quarter to the one in the column named here, or else to its last.
COUNTS_UNTIL = {"purchase_usd": "first", "prepayment_usd": "first", "depreciation_usd": "written_off"}
PAYMENTS = ("rent_usd", "upkeep_usd", "purchase_usd", "prepayment_usd")  # the amounts that are cash


def counts_in(row: Commitment, amount: str, quarter: Formula) -> tuple[Formula, Formula]:
    """The two tests that a quarter's number must pass for an amount to count in it."""
    return row.first <= quarter, row.cell(COUNTS_UNTIL.get(amount, "last")) >= quarter


def of_ledger(ledger: type[Commitment], amount: str, plan_gpu: Formula, quarter: Formula, *only: Formula) -> Formula:
    """The sum of an amount over the holdings or the orders of one of the plan's GPUs, in a quarter."""
    rows = ledger()
    return total(rows.cell(amount), rows.plan_gpu.position == plan_gpu, *counts_in(rows, amount, quarter), *only)


def of_both_ledgers(amount: str, plan_gpu: Formula, quarter: Formula) -> Formula:
    return of_ledger(Holding, amount, plan_gpu, quarter) + of_ledger(Order, amount, plan_gpu, quarter)
