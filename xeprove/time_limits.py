"""Every time limit, in seconds. Running out of one can lose a proof, but never make one."""

# Time by the clock.

# The default of --timeout, for one property.
PROPERTY = 60.0
# The compiler gets at least this, however short the time for a proof is.
LEAST_COMPILATION = 10.0
# For asking a program its version or its libraries.
PROGRAM_INQUIRY = 20.0
# For an interrupted worker to end the compiler that it started.
WORKER_EXIT = 0.5
# For a Dask scheduler to answer, and for a cluster that has no workers to gain one.
CLUSTER_CONNECTION = 10.0
CLUSTER_WITHOUT_WORKERS = 120.0
# The defaults of a hunt, and of the proof of one of its kernels, which are small.
HUNT = 60.0
HUNT_PROOF = 3.0
# In a hunt, a compiler that takes longer than this has hung.
HUNT_COMPILATION = 3.0
# After a hunt has ended, for writing up the failures that were not shrunk.
HUNT_WRITE_UP = 1.0
# For building the plugin of --native, and for an mlir-opt that stops altogether in a batch of its calls.
PLUGIN_BUILD = 900.0
PLUGIN_BATCH = 600.0

# Processor time, for the parts of one property. A busy machine therefore does not cut them short.

# For each of the cheaper encodings of a query, before the full solver gets it.
CONGRUENCE_ATTEMPT = 0.25
NONLINEAR_ATTEMPT = 1.0
LINEAR_ATTEMPT = 2.0
# For the normaliser to confirm a side condition, to derive one from facts, and to close a goal.
CONFIRM_CONDITION = 0.1
DERIVE_CONDITION = 0.5
CLOSE_GOAL = 3.0
# For a fact that would simplify a query, or a case that may be impossible.
SIDE_QUERY = 1.0
# For a proof before any search for a counterexample.
FIRST_PROOF = 1.0
# For a query that is tried before a slower method, or whose answer only improves a report.
QUICK_QUERY = 2.0
# For whether a memory claim holds of one case, and for whether any input meets its assumptions.
MEMORY_CASE = 8.0
MEMORY_INPUT = 10.0
# The part of --timeout that one long query of `validate` may take.
LONG_QUERY_SHARE = 0.25
# For one query of a search over sizes, and for one instance that it tries.
SEARCH_QUERY = 3.0
SEARCH_INSTANCE = 3.0
# For a theorem that would decide many checks at once.
SHARED_THEOREM = 5.0
# For proving that a rule refuses nothing sound, or for finding what it does refuse.
COMPLETENESS = 5.0
# For a second bug of a relation that is already refuted, which only adds a warning.
FURTHER_BUG = 5.0
# For making a counterexample smaller: any model, a layout's witness, and one bound on a nonlinear model.
SHRINK_MODEL = 10.0
SHRINK_WITNESS = 2.0
SHRINK_BOUND = 5.0
# For an input that takes one path of a hook.
PATH_QUERY = 0.2
# After this, and so much for each tile that it lists, a function of the compiler counts as hung.
# A release build needs less than a hundredth of it.
LIBRARY_CALL = 0.05
LIBRARY_CALL_PER_TILE = 0.001
