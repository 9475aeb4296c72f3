/* Between the search and the sweep. The search stages every arc that it looks at, with the sources
 * that take it, which may be none. Those that are steps count the paths, and are dealt to the
 * groups. */
#ifndef COT_BETWEENNESS_STEPS_H
#define COT_BETWEENNESS_STEPS_H

#include "betweenness/lanes.h"

/* Empties the groups, and gives each source its one path. */
void KERNEL_NAME(cot_begin_steps)(const cot_kernel_graph *graph, const cot_source *sources,
                                  uint32_t count, cot_kernel_space *space);

/* Turns this many staged arcs into staged items, without those that no source takes. Returns how
 * many are left. */
size_t KERNEL_NAME(cot_sift_arcs)(const cot_kernel_space *space, size_t count);

/* Every step into the tail of one of these staged items must have been recorded, or come before.
 * While space->narrow holds, this also adds their sources to space->arriving, at next to no cost.
 */
void KERNEL_NAME(cot_record_steps)(const cot_kernel_graph *graph, cot_kernel_space *space,
                                   size_t count);

/* Lists the crossings, from space->levels, and settles space->narrow. */
void KERNEL_NAME(cot_end_steps)(const cot_kernel_graph *graph, cot_kernel_space *space);

#endif
