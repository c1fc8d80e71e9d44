"""Every limit on size and nesting. docs/limits.md gives them to users."""

# Input, far above what people type or spreadsheets hold.
FILE_BYTES = 5_000_000
UNPACKED_BYTES = 20_000_000  # of a workbook: several times what the largest game needs
EXPRESSION_LENGTH = 10_000
NESTING = 50
DIGITS = 400
DEGREE = 32
TERMS = 2_000
PARAMETERS = 100
OUTCOMES = 100_000
BRANCHES = 1_000_000  # in a game with states: the next states of every outcome of every state
GRID_POINTS = 10_000
SHOWN_OUTCOMES = 36  # whose payoffs every report repeats

# Time, in seconds. Both are defaults that users can change.
TIMEOUT = 30.0
MAX_TIME = 600.0

# The repeated game.
STATES = 4_096
CHECKED_STATES = 1_024
LISTED_DIGITS = 400_000_000  # profiles times states; each takes a few bytes while the list is sorted
SYSTEMS = 300_000  # an unordered symmetric 2×2 game has 287,043 at memory two; each takes kilobytes
EXPLORING_STATES = 16  # the largest such solve, and the largest closed-form distribution
EXPLORING_NUMERIC_STATES = 256
MIXED_WORK = 10_000_000  # outcomes that a mixed profile can draw, times the digits of its values: under a minute
RESPONSE_OPPONENTS = 1_000
WEAK_RESPONSES = 20_000  # pairs of an opponent and a response; each needs its own Q-values

# The search.
SAMPLED_PAIRS = 100_000
SEARCHED_MOVES = 300_000  # states times outcomes: 23 actions each at memory one, and 8 at memory two
FOUND_PROFILES = 100_000

# Networks and their drawings.
MAPPED_OPPONENTS = 20_000_000  # for one player; a minute or two of work
JOINT_ACTIONS = 256  # of one player's opponents; each is a row of every linear system
WALKED_PROFILES = 20_000_000  # with three players or more, the whole map is one array
GRAPH_EDGES = 250_000  # networkx takes about a kilobyte for each
DRAWN_NODES = 256  # of a map: profiles, or states
DRAWN_STRATEGIES = 16  # of one player, in the graph of all possible edges
DRAWN_MODES = 16  # of a profile's smallest automaton
RULE_STATES = 1024  # of a strategy that is written as a rule
RULE_PATTERNS = 3**10  # that a rule chooses from: two players with two actions, at memory five

# Regions and phase diagrams.
EXPLORING_PARAMETERS = 6  # one player's four payoffs, δ and ε already give over a hundred networks
SOLVED_FACES = 2_000  # each costs z3 a query for every later wall
SOLVED_WALLS = 100  # even on a plane, that many give about as many faces
LINES = 1_000  # n lines can cut a plane into n²/2 faces
CURVES = 250  # n curves can cut the square into n² strips of n bands each

# `flow` and `bifurcate`.
FLOW_DIMENSION = 40  # independent probabilities; the work on a cycle grows as the cube
FLOW_OUTCOMES = 1_024  # every evaluation of the field sums over them
LOGIT = 1e6  # τ times a payoff difference; beyond it, rounding in the logits exceeds the tolerances
SEEDED_VALUES = 300  # over ten times the default
FLOW_SAMPLES = 100_000  # starts for the basins, which then have a standard error under 0.002
TRAJECTORIES = 1_000  # each is kept whole
FLOW_TIME = 1e9  # α times the time; the replicator's logits grow in proportion, and then lose their digits
PROVED_DIMENSION = 12  # past it, no proof is tried
RATE_RATIO = 10_000  # of the fastest learner to the slowest; trajectories need steps in proportion
REST_POINTS = 1_500  # at one parameter value; random starts could not be trusted to find all of more

# `learn`.
RUNS = 1_000_000  # over the whole grid; each is kept and listed
KEPT_NUMBERS = 50_000_000  # over all runs: their strategies, outcome counts and, if saved, Q-values
LEARNING_STEPS = 10**13  # in one run: more than a day
MAGNITUDE = 1e100  # of a payoff or setting; keeps every product within floating point

# Certificates.
CERTIFIED_OUTCOMES = 1_000  # every deviation from every outcome gets a polynomial of its own
CERTIFIED_STATES = 512  # the tree is walked by recursion, one state at each level
CERTIFIED_CANDIDATES = 20_000_000
CERTIFIED_UNSHARED_CANDIDATES = 1_000_000  # few of them share their values, so few are refuted together
CERTIFIED_EXPLORING_CANDIDATES = 5_000  # no value is known until a profile is whole, so each needs a linear solve
REGION_CONDITIONS = 2_000_000  # each region's query names the conditions of every group
CERTIFICATE_BYTES = 500_000_000  # of one file; several times that of any census within the limits

# Reading games.
# More than can each have a choice within the limit on outcomes, and fewer than numpy has axes.
PLAYERS = 20
# Outcomes times the leaves that one outcome reaches: about ten seconds of polynomial arithmetic.
LEAF_VISITS = 2_000_000
# Outcomes of a reduced normal form times information sets, each of which has a place in labels and plans.
LABELLED_MOVES = 20_000_000
# Trees are walked by recursion. Rosenthal's centipede is usually told with 100 moves.
TREE_DEPTH = 120
# Filled rows, and cells once short rows are padded: ten times what the largest game or Q-table needs.
CSV_ROWS = 50_000
CSV_CELLS = 5_000_000

# Mixed equilibria.
# Different actions of one player. Finding the dominated ones compares every pair.
MIXED_ACTIONS = 1_000
# Actions of the player with fewer. A random game passes the limit on pivoting at about 18; structured ones later.
SMALLER_SIDE = 40
# A polytope's bases times its matrix's entries: about a minute of pivoting, and 200 MB of vertices.
PIVOT_ENTRIES = 100_000_000
# Faces of a tree's sequence form times the square of its moves: up to a minute of pivoting.
SEQUENCE_ENTRIES = 100_000_000
# Bases of one continuum in a reduced normal form. Past them its inequalities say more than a list of vertices.
LISTED_BASES = 2_000
# Three players with four actions have 3,375 supports, and their largest already outlast the default --timeout.
SUPPORTS = 4_000
# One reduction cannot be interrupted, and past this size it can take minutes.
COEFFICIENT_BITS = 100_000
