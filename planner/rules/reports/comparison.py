"""The cases of a batch, side by side."""

from planner.formula import Formula, Given, Table, find, known, round_, rule, when
from planner.rules import units as u


class Comparison(Table, title="Comparison", prefix="case"):
    case = Given("Case", u.TEXT, "The first one is the base.")
    orders = Given("Orders", u.TEXT, "Held as in the base plan, or proposed afresh for this case.")
    cash = Given("Cash", u.USD, "Over the whole plan.")
    left_to_pay = Given("Left to pay afterwards", u.USD, "What is committed beyond the plan's last quarter.")
    left_to_pay_held = Given("Left to pay, orders held", u.USD, "If we commit to the base plan's orders.")
    left_to_pay_proposed = Given("Left to pay, orders proposed", u.USD, "If we see it coming, and order for it.")
    expense = Given("Expense", u.USD, "Over the whole plan.")
    peak_gpus = Given("GPUs at the peak", u.GPUS, "The most that any quarter needs.")
    cash_held = Given("Cash, orders held", u.USD, "If we commit to the base plan's orders, and this happens.")
    cash_proposed = Given("Cash, orders proposed", u.USD, "If we see it coming, and order for it.")
    expense_held = Given("Expense, orders held", u.USD, "If we commit to the base plan's orders, and this happens.")
    expense_proposed = Given("Expense, orders proposed", u.USD, "If we see it coming, and order for it.")
    grid_cost_per_month = Given("Grid: cost a month, all rows", u.USD, "Summed over the rows that have a cost.")
    grid_rows_served = Given("Grid: rows served", u.COUNT, "Compare costs only where this is the same.")
    changes = Given("What changes", u.TEXT, "Its overrides.")
    error = Given("Problem", u.TEXT, "Why the case has no figures.")

    def _change(self, name: str) -> Formula:
        own, base = self.cell(name), Comparison(find(1, Comparison.number)).cell(name)
        return when(known(own) & known(base), round_(own - base, u.CENT_DIGITS))

    @rule("Cash against the base", u.USD)
    def cash_change(self) -> Formula:
        """Positive if the case costs more."""
        return self._change("cash")

    @rule("Left to pay against the base", u.USD)
    def left_change(self) -> Formula:
        """Positive if the case commits more beyond the plan."""
        return self._change("left_to_pay")

    @rule("Expense against the base", u.USD)
    def expense_change(self) -> Formula:
        """Positive if the case costs more."""
        return self._change("expense")

    @rule("GPUs against the base", u.GPUS)
    def gpus_change(self) -> Formula:
        """At the peak."""
        return self._change("peak_gpus")

    @rule("Grid: cost against the base", u.USD)
    def grid_change(self) -> Formula:
        """Positive if the case costs more."""
        return self._change("grid_cost_per_month")
