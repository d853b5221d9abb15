"""The general solver: the best alignment as a set-partitioning integer program, in PuLP."""

from collections.abc import Mapping

import numpy as np
import pulp

Groups = Mapping[tuple[int, ...], float]  # members, leader first, and their cost


def solve_program(groups: Groups, spans: int, nodes: int) -> tuple[np.ndarray | None, bool]:
    """Choose groups that use every span once at the least cost, branching at most `nodes` times.

    Returns each span's leader, or None if no alignment was found, and whether it is proven optimal.
    """
    program = pulp.LpProblem("alignment", pulp.LpMinimize)
    chosen = {
        members: program.add_variable(f"group{number:08}", cat=pulp.LpBinary)
        for number, members in enumerate(groups)
    }
    program += pulp.LpAffineExpression((chosen[members], cost) for members, cost in groups.items())
    uses: list[list[tuple[pulp.LpVariable, int]]] = [[] for _ in range(spans)]
    for members, variable in chosen.items():
        for span in members:
            uses[span].append((variable, 1))
    for terms in uses:
        program += pulp.LpAffineExpression(terms) == 1
    # PuLP calls a search that was cut short "optimal" too, so the verdict is read from HiGHS itself.
    solver = pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, mip_max_nodes=nodes)
    solver.createAndConfigureSolver(program)
    solver.buildSolverModel(program)
    solver.callSolver(program)
    model = program.solverModel
    solution = model.getSolution()
    if not solution.value_valid:
        return None, False
    leader, values = np.arange(spans), solution.col_value
    for members, variable in chosen.items():
        if values[variable.index] > 0.5:
            leader[list(members)] = members[0]
    return leader, model.getModelStatus().name == "kOptimal"
