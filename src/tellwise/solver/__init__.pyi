from .cfr import Progress as Progress
from .pushfold import PushFold as PushFold, PushFoldDecision as PushFoldDecision, push_fold as push_fold
from .solution import Solution as Solution, SolvedAction as SolvedAction, SolvedNode as SolvedNode
from .solving import memory_needed as memory_needed, solve as solve
from .spot import PostflopSpot as PostflopSpot
