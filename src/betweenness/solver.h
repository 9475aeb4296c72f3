/* The flows in one block, from a thread on its own or from a team that shares the sources. */
#ifndef COT_BETWEENNESS_SOLVER_H
#define COT_BETWEENNESS_SOLVER_H

#include "betweenness/layout.h"
#include "graph/blocks.h"
#include "machine/team.h"

/* Makes room for any graph up to this size. */
void cot_kernel_space_init(cot_kernel_space *space, size_t vertices, size_t edges,
                           cot_local_memory *memory);

/* One thread's buffers, for any block up to a given size. */
typedef struct cot_solver cot_solver;

/* A failure shows in memory->failed. */
cot_solver *cot_solver_create(const cot_kernel_functions *kernel, uint32_t vertex_count,
                              uint32_t edge_count, cot_local_memory *memory);

/* About how much of that a helper touches, in a graph of short paths. */
uint64_t cot_solver_bytes(uint32_t vertex_count, uint32_t edge_count);

/* `targets` and `sources` (or NULL) stand beside blocks->members. */
cot_block cot_block_at(const cot_blocks *blocks, uint32_t number, const uint32_t *targets,
                       const uint32_t *sources);

/* The team's tools must be solvers. Each ordered pair of a source and a target that enter the block
 * at different vertices sends one unit of flow, split evenly among its shortest paths. Gives the
 * flow on each edge and (unless NULL) through each vertex, the same bits for any size of team. */
COT_MUST_USE cot_status cot_solve_block(cot_team *team, const cot_block *block, double *edge_flows,
                                        double *vertex_flows, cot_error *err);

#endif
