"""What takes other plans to work out. That is done at build time, so every column is given."""

from planner.formula import Given, Table
from planner.rules import units as u


class WhatIfOutcome(Table, title="What-ifs with odds", prefix="outcome"):
    case = Given("What-if", u.TEXT, "With signed and first-quarter orders held.")
    odds = Given("Odds", u.SHARE, "As the scenario gives them.")
    cash = Given("Cash", u.USD, "Over the whole plan.")
    expense = Given("Expense", u.USD, "Over the whole plan.")
    idle_usd = Given("Paid for idle GPUs", u.USD, "The expense of GPUs that are committed and not needed.")
    left_to_pay_usd = Given("Left to pay afterwards", u.USD, "What is committed beyond the last quarter.")
    reason = Given("Note", u.TEXT, "Why it has no total.")


class Alternative(Table, title="Other ways to order", prefix="alternative"):
    name = Given("Way to order", u.TEXT, "Holdings and signed orders stay, and so does each service's GPU.")
    expected_usd = Given("Expected cost", u.USD, "The net cost, averaged over the cases by their odds.")
    worst_usd = Given("Worst cost", u.USD, "The net cost in the dearest case that has odds.")
    cash = Given("Cash", u.USD, "Over the whole plan, in the base case.")
    to_sign_usd = Given("To sign now", u.USD, "The whole value of its first quarter's orders.")
    left_to_pay_usd = Given("Left to pay afterwards", u.USD, "In the base case.")
    note = Given("Note", u.TEXT, "Why it has no figures, or cannot be done.")


class Saving(Table, title="Savings", prefix="saving"):
    service = Given("Service", u.TEXT, "For a pool, its first.")
    what = Given("Change", u.TEXT, "In words.")
    saving_usd = Given("Saves", u.USD, "Of the plan's expense. Savings on one service do not add up.")
    basis = Given("Worked out by", u.TEXT, "A rebuild with that setting, or an estimate from the GPUs that it needs.")
    catch = Given("The catch", u.TEXT, "What is given up.")
    change = Given("Setting", u.TEXT, "For --set. Several are joined by a semicolon.")
