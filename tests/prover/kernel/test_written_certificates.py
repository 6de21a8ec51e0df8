"""The certificates that the other files here write out: the sound ones, and a false one a check."""

import pytest
import test_analysis_rules
import test_evaluation
import test_kernel
import test_parts
import test_positions
from certifying import label

from prover import CertificateError, check

FILES = test_kernel, test_analysis_rules, test_positions, test_parts, test_evaluation


@pytest.mark.parametrize("certificate", [x for file in FILES for x in file.ACCEPTED], ids=label)
def test_a_sound_certificate_is_accepted(certificate):
    assert check(certificate).verdict == certificate["verdict"]


@pytest.mark.parametrize(
    ("certificate", "reason"), [x for file in FILES for x in file.REJECTED], ids=label
)
def test_a_certificate_is_rejected_for_its_own_fault(certificate, reason):
    with pytest.raises(CertificateError, match=reason):
        check(certificate)
