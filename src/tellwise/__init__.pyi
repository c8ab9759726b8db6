from .analysis.advice.advise import advise as advise, plan as plan
from .analysis.advice.records import (
    Advice as Advice,
    Option as Option,
    Plan as Plan,
    PlanAction as PlanAction,
)
from .analysis.backtest.backtest import Backtest as Backtest, Proof as Proof, backtest as backtest
from .analysis.backtest.sizes import SizeCheck as SizeCheck
from .analysis.charts.chart import (
    ChartAction as ChartAction,
    ChartHand as ChartHand,
    ChartTurn as ChartTurn,
    PreflopChart as PreflopChart,
    preflop_chart as preflop_chart,
)
from .analysis.drills.deciding import Drill as Drill, DrillSpot as DrillSpot
from .analysis.drills.progress import DrillProgress as DrillProgress, drill_progress as drill_progress
from .analysis.drills.reading import ReadDrill as ReadDrill, ReadScore as ReadScore, ReadSpot as ReadSpot
from .analysis.flops.records import (
    FlopAction as FlopAction,
    FlopFigures as FlopFigures,
    FlopReport as FlopReport,
    FlopRow as FlopRow,
    FlopTexture as FlopTexture,
)
from .analysis.flops.report import flop_report as flop_report
from .analysis.gameplan.gameplan import game_plan as game_plan
from .analysis.gameplan.records import GamePlan as GamePlan, GamePlanSpot as GamePlanSpot
from .analysis.players.baselines import Baseline as Baseline
from .analysis.players.common_spots import CommonSpot as CommonSpot, common_spots as common_spots
from .analysis.players.explain import (
    Choices as Choices,
    Explanation as Explanation,
    PlayerRule as PlayerRule,
    RuleCase as RuleCase,
    explain as explain,
)
from .analysis.players.tendencies import (
    Tendencies as Tendencies,
    Tendency as Tendency,
    TendencyDetail as TendencyDetail,
    tendencies as tendencies,
)
from .analysis.research.findings import (
    LineCase as LineCase,
    LineFindings as LineFindings,
    LineMove as LineMove,
    SizeFaced as SizeFaced,
    line_hands as line_hands,
    research_line as research_line,
)
from .analysis.research.model_range import LineRange as LineRange, line_range as line_range
from .analysis.results.cash import CashResult as CashResult
from .analysis.results.summary import Results as Results, results as results
from .analysis.results.tournaments import (
    TournamentResult as TournamentResult,
    list_tournaments as list_tournaments,
)
from .analysis.review.grader import Grade as Grade
from .analysis.review.records import Leak as Leak, Mistake as Mistake, Review as Review, SpotLoss as SpotLoss
from .analysis.review.review import review as review
from .analysis.review.sound_line import SoundLine as SoundLine, sound_line as sound_line
from .analysis.spots.pressure import BubbleFactor as BubbleFactor, Pressure as Pressure
from .analysis.spots.range_read import RangeRead as RangeRead, read_range as read_range
from .analysis.spots.tracker import Tracker as Tracker, track as track
from .analysis.stats.groups import (
    Group as Group,
    find_group as find_group,
    player_groups as player_groups,
    player_labels as player_labels,
    set_labels as set_labels,
)
from .analysis.stats.history import (
    Occasion as Occasion,
    Period as Period,
    Winnings as Winnings,
    stat_hands as stat_hands,
    stats_over_time as stats_over_time,
    winnings as winnings,
)
from .analysis.stats.summary import PlayerStats as PlayerStats, Stat as Stat, player_stats as player_stats
from .cards.card import format_cards as format_cards, parse_cards as parse_cards
from .cards.classes import RangeClasses as RangeClasses, range_classes as range_classes
from .cards.equity import Equity as Equity, equity as equity
from .cards.evaluator import describe_rank as describe_rank, hand_rank as hand_rank
from .cards.range import Range as Range
from .cards.strength import Strength as Strength, hand_strength as hand_strength
from .errors import (
    IllegalActionError as IllegalActionError,
    InputError as InputError,
    NotFoundError as NotFoundError,
    StorageError as StorageError,
    TellwiseError as TellwiseError,
)
from .formats.phh import parse_spot as parse_spot
from .formats.phh_writer import format_phh as format_phh
from .game.draft import Skip as Skip
from .game.hand import (
    Action as Action,
    Hand as Hand,
    Move as Move,
    Player as Player,
    Seat as Seat,
    Street as Street,
    Structure as Structure,
)
from .game.payoff import Rake as Rake
from .game.prizes import PrizeValues as PrizeValues, icm as icm
from .game.table import Table as Table
from .library.check import CheckReport as CheckReport
from .library.drill_rows import DrillDay as DrillDay
from .library.filter import StatFilter as StatFilter
from .library.importer import ImportReport as ImportReport
from .library.library import Library as Library
from .library.players import PlayerSummary as PlayerSummary
from .library.questions.question import LineQuestion as LineQuestion
from .library.tournaments.course import Stage as Stage
from .library.tournaments.listing import correct_tournament as correct_tournament
from .library.tournaments.tournament import Tournament as Tournament
from .models.classic.networks import (
    BackpropNetwork as BackpropNetwork,
    Perceptron as Perceptron,
    RpropNetwork as RpropNetwork,
)
from .models.classic.svm import support_vector_machine as support_vector_machine
from .models.model import Model as Model
from .models.policy.follower import Prediction as Prediction, SizeChance as SizeChance
from .models.scoring.evaluation import (
    Calibration as Calibration,
    Estimate as Estimate,
    Evaluation as Evaluation,
    RangeScore as RangeScore,
    Score as Score,
    SizeScore as SizeScore,
    Slice as Slice,
    evaluate as evaluate,
)
from .models.scoring.predictions import predict as predict, write_predictions as write_predictions
from .models.training.train import Fit as Fit, Training as Training, train as train
from .play.acpc_client import DealerMatch as DealerMatch, play_acpc as play_acpc
from .play.arena import Match as Match, Standing as Standing, play_match as play_match
from .play.bot import Bot as Bot, Decision as Decision, View as View
from .play.simulated import simulated_hands as simulated_hands
from .report.evaluation import evaluation_page as evaluation_page
from .report.opponent import write_report as write_report
from .report.study import study_page as study_page
from .report.study_tuning import tuning_page as tuning_page
from .study.experiment import Study as Study, run_study as run_study
from .study.tuning import run_tuning as run_tuning
from .web.server import serve as serve
