"""Linear programs: cvxpy and HiGHS suggest, and exact arithmetic settles."""
