from .checking import check as check
from .errors import CertificateError as CertificateError
from .errors import ContradictionError as ContradictionError
from .errors import InputError as InputError
from .errors import TooLargeError as TooLargeError
from .proving import prove as prove
from .result import Counterexample as Counterexample
from .result import Result as Result
