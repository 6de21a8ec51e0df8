"""Prove the chapter's Eq. 1.3, walk its steps, and check the certificate again."""

from prover import check, prove

EQ_1_3 = [(2, "-2/3", 2), (2, "-1/3", -1), (1, 0, -2), (0, "2/3", "3/2")]

result = prove(EQ_1_3)
for label, step in result.graph().nodes.items():
    if step["kind"] == "step":
        print(label, step["reason"])
print(check(result.to_json()).verdict)
print(result.latex())
