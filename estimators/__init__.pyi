from .analysis.collisions import analyze_collisions as analyze_collisions
from .analysis.identity import analyze_identity as analyze_identity
from .analysis.learning import analyze_learning as analyze_learning
from .analysis.record import Analysis as Analysis
from .analysis.variance import analyze as analyze
