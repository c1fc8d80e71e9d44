"""Every limit on size and nesting. docs/limits.md gives them to users."""

# Input, far above what people type or spreadsheets hold.
FILE_BYTES = 5_000_000
EXPRESSION_LENGTH = 10_000
NESTING = 50
DIGITS = 400
DEGREE = 32
TERMS = 2_000
PARAMETERS = 100
OUTCOMES = 100_000
GRID_POINTS = 10_000

# Time, in seconds. Both are defaults that users can change.
TIMEOUT = 30.0
MAX_TIME = 600.0

# The repeated game.
STATES = 4_096
CHECKED_STATES = 1_024
CANDIDATES = 20_000_000
EXPLORING_CANDIDATES = 500  # each needs its own linear solve over polynomials
EXPLORING_STATES = 16  # the largest such solve, and the largest closed-form distribution
EXPLORING_NUMERIC_STATES = 256
RESPONSE_OPPONENTS = 1_000
