"""Make docs/sample-report.md by working through the first lesson in plain mode."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from xor_tui.lessons.cases.kinds import case_of, deal
from xor_tui.log.format import Log, encode

# A line that starts with = stands for the right answer to a fresh case of that kind, and ! for a wrong one.
LINES = """\
name Sample (the answers are model-written)
predict All four. A and B give Wx = (0, 0), and ReLU leaves C and D one positive coordinate each.
guess h C = (0, 2)
guess h D = (2, -2)
run
answer
3
=relu
next
set activation identity
predict C and D will fail, because their negative coordinate now cancels the positive one.
run
answer
1
!three-corners
=three-corners
explain
h1 of C and h2 of D went from 0 to -2, so h1 + h2 is 0 everywhere and every score is -1.
go
1 2
With equal scores, no other threshold could have saved it either.
next
set threshold 0
predict Still 100%: A and B score exactly 0, which is class 0.
run
3
set threshold 1.5
predict Still 100%: C and D have a sum of 2.
run
answer
=thresholds
next
set threshold 2
predict C and D will score 0 and fail.
run
1
answer
=edge
next
set s 0
predict W is now the identity matrix, so B scores highest and goes wrong.
run
2
answer
=strength
next
answer
2
answer
=collapse
b - w1 - w2
b
b
3
1
=midpoint
explain
The score would be affine, and both classes have the midpoint (0, 0).
Runs 1 and 2 differ only in the activation, and the accuracy fell from 100% to 50%.
ReLU removes the negative coordinate of C and D, which moves them off the line h1 + h2 = 0.
The weights were set by hand, and I tried only two values of s.
Train an Identity network from many starts. One that reached 100% would prove me wrong.
check-out
=relu
=thresholds
=separable
=midpoint
"""
EMPTY_LOG = encode(Log("sample"), {})


def typed_lines() -> str:
    lines, earlier = [], defaultdict[str, list[tuple[str, str]]](list)
    for line in LINES.splitlines():
        if line[0] in "=!":
            kind = line[1:]
            seed = deal(kind, "ablation/sample", earlier[kind])
            case = case_of(kind, seed)
            earlier[kind].append((seed, case.form.write(case.solution) if line[0] == "=" else "0, 1"))
            lines.append(earlier[kind][-1][1])
        else:
            lines.append(line)
    return "\n".join(lines)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.json").write_bytes(EMPTY_LOG)  # its id is the seed of the cases
        command = [sys.executable, "-m", "xor_tui", "--log", f"{folder}/log.json"]
        subprocess.run([*command, "--plain"], input=typed_lines().encode(), capture_output=True, check=True)
        report = subprocess.run([*command, "report"], capture_output=True, check=True).stdout
    Path("docs/sample-report.md").write_bytes(report)


if __name__ == "__main__":
    main()
