"""The units of the domain, and the constants that convert between them."""

from planner.formula import Kind, Unit

BYTES_PER_GIB = 2**30
BYTES_PER_KIB = 2**10
BYTES_PER_16_BITS = 2
BITS_PER_BYTE = 8
MS_PER_SECOND = 1_000
US_PER_MS = 1_000
WATTS_PER_KW = 1_000
CENT_DIGITS = 2
THOUSAND = 1_000
MILLION = 1_000_000
BYTES_PER_MS_AT_1_GB_S = 1e6
FLOPS_PER_MS_AT_1_TFLOPS = 1e9
FLOPS_PER_WEIGHT = 2  # a multiply and an add
SECONDS_PER_HOUR = 3_600
SECONDS_PER_DAY = 86_400
HOURS_PER_DAY = 24
MONTHS_PER_QUARTER = 3
QUARTERS_PER_YEAR = 4

YES, NO = "yes", "no"
YES_NO = (YES, NO)

TEXT = Unit("", kind=Kind.TEXT)
CHOICE = Unit("choice", kind=Kind.TEXT)
QUARTER = Unit("quarter", kind=Kind.QUARTER)
FLAG = Unit("", '"TRUE";"TRUE";"FALSE"', Kind.FLAG)
INDEX = Unit("", "0", Kind.COUNT)
COUNT = Unit("count", "#,##0", Kind.COUNT)
GPUS = Unit("GPUs", "#,##0", Kind.COUNT)
REPLICAS = Unit("replicas", "#,##0", Kind.COUNT)
REQUESTS = Unit("requests", "#,##0", Kind.COUNT)
USERS = Unit("users", "#,##0", Kind.COUNT)
QUARTERS = Unit("quarters", "0", Kind.COUNT)
TOKENS = Unit("tokens", "#,##0", Kind.TOKENS)
MEAN_TOKENS = Unit("tokens", "#,##0")
FINE_TOKENS = Unit("tokens", "0.00")
PARAMETERS = Unit("billion", "#,##0.00,,,")
WEIGHTS = Unit("weights", "#,##0")
ELEMENTS = Unit("numbers", "#,##0")
BYTES = Unit("bytes", "#,##0")
BYTES_PER_WEIGHT = Unit("bytes", "0.000")
KIB = Unit("KiB", "#,##0.0")
GIB = Unit("GiB", "#,##0.0")
FINE_GIB = Unit("GiB", "#,##0.000")
GB_PER_S = Unit("GB/s", "#,##0")
GBIT_PER_S = Unit("Gbit/s", "#,##0.0")
TFLOPS = Unit("TFLOP/s", "#,##0")
FLOPS = Unit("FLOPs", "#,##0")
KW = Unit("kW", "#,##0.00")
TOTAL_KW = Unit("kW", "#,##0")
US = Unit("µs", "#,##0.0")
MS = Unit("ms", "#,##0.0")
FINE_MS = Unit("ms", "#,##0.000")
SECONDS = Unit("seconds", "#,##0.0")
FINE_SECONDS = Unit("seconds", "#,##0.00")
WHOLE_SECONDS = Unit("seconds", "#,##0")
HOURS = Unit("hours", "#,##0")
MONTHS = Unit("months", "#,##0.0")
YEARS = Unit("years", "0.0")
TOKENS_PER_S = Unit("tokens/s", "#,##0")
REQUESTS_PER_S = Unit("requests/s", "#,##0.0")
LOAD = Unit("users or requests/s", "#,##0.0")
SEARCH = Unit("GPUs", "0.0000E+00")
FINE_AMOUNT = Unit("", "#,##0.0000")
AMOUNT = Unit("", "#,##0")
DEMAND = Unit("", "[>=1000]#,##0;0.0")
DECIMAL = Unit("", "#,##0.0")
RATIO = Unit("×", "0.00")
FACTOR = Unit("×", "0.000")
SHARE = Unit("%", "0%", Kind.SHARE)
FINE_SHARE = Unit("%", "0.0%", Kind.SHARE)
USD = Unit("USD", '$#,##0;-$#,##0;"–"', Kind.MONEY)
USD_CENTS = Unit("USD", "$#,##0.00", Kind.MONEY)
USD_PER_GPU = Unit("USD per GPU", "$#,##0", Kind.MONEY)
USD_PER_GPU_HOUR = Unit("USD per GPU-hour", "$#,##0.00", Kind.MONEY)
USD_PER_M_TOKENS = Unit("USD", "$#,##0.000", Kind.MONEY)
