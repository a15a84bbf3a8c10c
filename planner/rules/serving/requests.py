"""The table of requests: all that the rules of serving know of who is asking.

Grids, the Calculator and services fill it by formula (see rules/askers.py), and benchmark runs by value.
"""

from planner.formula import Given, Supplied, Table
from planner.rules import units as u


class Request(Table, title="Requests", prefix="request"):
    """A model on a GPU, with the lengths and speed targets of what it is asked. Each has one deployment."""

    asker = Given("Asked by", u.INDEX, "1: the grid. 2: the Calculator. 3: a service. 4: a cost curve.")
    item = Given("Asker's row", u.INDEX, "Its row among the grid's combinations, the services' phases or the points.")

    model = Supplied("Model", u.TEXT, "The model to serve.")
    gpu = Supplied("GPU", u.TEXT, "The GPU to serve it on.")
    weights = Supplied("Weight format", u.TEXT, "A format, or 'stored'.")
    kv_cache = Supplied("Cache format", u.TEXT, "The format of the model's memory of each conversation.")
    engine = Supplied("Engine", u.TEXT, "The program that serves the model.")
    term = Supplied("Pricing term", u.TEXT, "How the GPUs are paid for. A plan has its own orders instead.")
    context = Supplied("Context", u.MEAN_TOKENS, "Prompt plus answer. Each request is given memory for all of it.")
    longest_tokens = Supplied("Longest request", u.MEAN_TOKENS, "One request of this length must fit.")
    output_tokens = Supplied("Answer asked", u.MEAN_TOKENS, "Empty for the default length.")
    prefix_hit_rate = Supplied("Prompt already cached", u.SHARE, "The share of a prompt that need not be read again.")
    tokens_per_second = Supplied("Speed target", u.TOKENS_PER_S, "The least that each user should get.")
    ttft_seconds = Supplied("Longest wait for the first word", u.SECONDS, "Empty if there is no limit.")
    by_rate = Supplied("Load is a rate", u.FLAG, "Whether load is counted in requests a second, not in users at once.")

    # How real traffic differs from a benchmark's. Each is 0 but for a service.
    longer = Supplied("More work on the slowest prompt", u.FACTOR, "As a share of that on the mean one, with its hits.")
    colder = Supplied("More work on a prompt without hits", u.FACTOR, "The same, for a mean prompt that is not cached.")
    uneven_prompts = Supplied("Prompts waited for at half load", u.FINE_AMOUNT, "If requests come at random.")
    turnover = Supplied("Prefixes' turnover", u.FINE_AMOUNT, "Prompts a ms that one GiB keeps until their turn.")

    serving = Supplied("Together or split", u.TEXT, "Whether prompts are read on GPUs of their own, or 'auto'.")
    layout = Supplied("Layout to use", u.TEXT, "A layout's name, or 'auto'.")
    draft_tokens = Supplied("Tokens guessed ahead", u.TOKENS, "In each step of speculative decoding; 0 without it.")
    accepted_tokens = Supplied("Tokens gained in a step, as stated", u.FINE_TOKENS, "Empty if it is not stated.")
    cautious = Supplied("Sized for slow speed", u.FLAG, "Whether the cautious estimate applies to it.")

    # How the server is started. A run states these; for the others they are the planner's to choose.
    release = Supplied("Engine's release", u.TEXT, "As it ends the engine's name. Empty for the current one.")
    age_years = Supplied("Engine's age", u.YEARS, "How long before the newest measurements it ran; 0 for a plan.")
    memory_utilization = Supplied("Memory the server may use", u.SHARE, "The rest is left free.")
