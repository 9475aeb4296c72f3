/* Members take batches of sources as they become free, and sum into buffers of their own. Those
 * sums are kept exact, so it does not matter who took which batch. */
#include "betweenness/solver.h"

#include "base/error.h"
#include "base/memory.h"
#include "betweenness/grouping.h"
#include "machine/wide.h"

#include <coterie/runtime.h>
#include <stdatomic.h>

enum {
    /* Larger blocks search for one group at a time, which quarters the memory for steps. */
    WIDE_BATCH_EDGES = 1 << 22,
    /* A double holds the sum of this many fractions, each a multiple of 2^-43, exactly. */
    MOST_PORTIONS = 1024,
    /* A convoy gains from this mean distance between vertices, and up to this many visits each. */
    CONVOY_DISTANCE = 20,
    CONVOY_VISITS = 6,
    /* With this many batches, it pays to try whether their path counts fit in 16 bits. */
    TRIAL_BATCHES = 128,
};

/* Adding and subtracting these rounds to a whole number, and to a multiple of 2^-43. */
#define WHOLE_ROUNDER 0x1.8p52
#define FRACTION_ROUNDER 0x1.8p9

struct cot_solver {
    cot_kernel_functions kernel;
    cot_layout layout;
    cot_grouping grouping;
    cot_kernel_space space;
    double *flows;              /* of the portion in hand: by edge, then by vertex */
    double *wholes, *fractions; /* beside `flows`: the sum of this member's portions */
    bool has_sums;
};

typedef struct {
    cot_team *team;
    const cot_layout *layout;
    uint32_t batch_size, portion_size; /* in sources */
    size_t flow_count;
    cot_progress *progress;
    uint64_t work_per_source;
    atomic_uint next_source;
    atomic_bool overflown, stopped;
} shared_block;

void cot_kernel_space_init(cot_kernel_space *space, size_t vertices, size_t edges,
                           cot_local_memory *memory)
{
    const size_t steps =
        COT_MAX(cot_group_capacity(edges),
                COT_LANE_GROUPS * cot_group_capacity(COT_MIN(edges, WIDE_BATCH_EDGES)));
    const size_t staged = 2 * COT_STAGED_STEPS + vertices + COT_STEP_SLACK;
    const size_t marks = vertices + COT_STEP_SLACK;
    const size_t visits = (COT_MOST_VISITS + 1) * vertices + 1;
    COT_LOCAL_ARRAY(memory, space->step_store, COT_STEP_SLACK + steps);
    for (int group = 0; group < COT_LANE_GROUPS; group++) /* a delay is below `vertices` too */
        COT_LOCAL_ARRAY(memory, space->groups[group].levels, 2 * vertices);
    COT_LOCAL_ARRAY(memory, space->unseen, marks);
    COT_LOCAL_ARRAY(memory, space->arriving, marks);
    COT_LOCAL_ARRAY(memory, space->levels, vertices);
    COT_LOCAL_ARRAY(memory, space->frontier, marks);
    COT_LOCAL_ARRAY(memory, space->reached, marks);
    COT_LOCAL_ARRAY(memory, space->frontier_sources, vertices);
    COT_LOCAL_ARRAY(memory, space->staged.tails, staged);
    COT_LOCAL_ARRAY(memory, space->staged.heads, staged);
    COT_LOCAL_ARRAY(memory, space->staged.arc_sources, staged);
    COT_LOCAL_ARRAY(memory, space->staged.items, staged);
    COT_LOCAL_ARRAY(memory, space->staged.sources, staged);
    COT_LOCAL_ARRAY(memory, space->convoy.depths, vertices);
    COT_LOCAL_ARRAY(memory, space->convoy.lags, vertices * COT_BATCH_SIZE);
    COT_LOCAL_ARRAY(memory, space->convoy.visited, visits);
    COT_LOCAL_ARRAY(memory, space->convoy.visitors, visits);
    space->counts = cot_local_alloc(memory, vertices, sizeof(double[COT_LANES]));
    COT_LOCAL_ARRAY(memory, space->shares, vertices * COT_LANES);
}

cot_solver *cot_solver_create(const cot_kernel_functions *kernel, uint32_t vertex_count,
                              uint32_t edge_count, cot_local_memory *memory)
{
    cot_solver *solver = cot_local_alloc(memory, 1, sizeof *solver);
    if (!solver)
        return NULL;
    solver->kernel = *kernel;
    cot_layout_init(&solver->layout, vertex_count, edge_count, memory);
    cot_grouping_init(&solver->grouping, vertex_count, memory);
    cot_kernel_space_init(&solver->space, vertex_count, edge_count, memory);
    COT_LOCAL_ARRAY(memory, solver->flows, (size_t)edge_count + vertex_count);
    COT_LOCAL_ARRAY(memory, solver->wholes, (size_t)edge_count + vertex_count);
    COT_LOCAL_ARRAY(memory, solver->fractions, (size_t)edge_count + vertex_count);
    return solver;
}

uint64_t cot_solver_bytes(uint32_t vertex_count, uint32_t edge_count)
{
    /* Rows and the search's state; flows and their sums; four steps an edge in each group. */
    const uint64_t groups = edge_count > WIDE_BATCH_EDGES ? 1 : COT_LANE_GROUPS;
    return 400 * (uint64_t)vertex_count + (3 + 4 * groups) * sizeof(double) * edge_count;
}

cot_block cot_block_at(const cot_blocks *blocks, uint32_t number, const uint32_t *targets,
                       const uint32_t *sources)
{
    const uint32_t member = blocks->member_starts[number], edge = blocks->edge_starts[number];
    return (cot_block){
        .vertex_count = blocks->member_starts[number + 1] - member,
        .edge_count = blocks->edge_starts[number + 1] - edge,
        .edges = blocks->edges + edge,
        .targets = targets + member,
        .sources = sources ? sources + member : NULL,
    };
}

/* Tries the middle batch: whether it keeps together as a convoy, and whether its counts are few. */
static void try_batch(cot_solver *leader, uint32_t batch_size)
{
    cot_layout *layout = &leader->layout;
    cot_kernel_graph *graph = &layout->graph;
    const uint32_t batches = layout->source_count / batch_size;
    graph->in_convoy = leader->grouping.mean_distance >= CONVOY_DISTANCE;
    if (!graph->in_convoy && batches < TRIAL_BATCHES)
        return;
    leader->kernel.search(graph, layout->sources + (size_t)(batches / 2) * batch_size,
                          COT_MIN(batch_size, layout->source_count), &leader->space);
    const size_t visits = leader->space.convoy.end;
    graph->in_convoy =
        graph->in_convoy && visits > 0 && visits <= (size_t)CONVOY_VISITS * graph->vertex_count;
    graph->many_paths = !leader->space.narrow;
}

static void solve_batch(shared_block *shared, cot_solver *solver, const cot_source *sources,
                        uint32_t count)
{
    const cot_kernel_graph *graph = &shared->layout->graph;
    double *vertex_flows =
        shared->flow_count > graph->edge_count ? solver->flows + graph->edge_count : NULL;
    solver->kernel.search(graph, sources, count, &solver->space);
    if (!solver->kernel.sweep(graph, sources, count, &solver->space, solver->flows, vertex_flows))
        shared->overflown = true;
}

/* Adds the flow of one portion of the sources to solver->flows. */
static void solve_portion(shared_block *shared, cot_solver *solver, uint32_t first)
{
    const uint32_t end = COT_MIN(first + shared->portion_size, shared->layout->source_count);
    for (uint32_t at = first; at < end; at += shared->batch_size)
        solve_batch(shared, solver, shared->layout->sources + at,
                    COT_MIN(shared->batch_size, end - at));
}

static void clear(double *flows, size_t count)
{
    memset(flows, 0, count * sizeof *flows);
}

/* Leaves the flows zero. */
COT_WIDE static void add_exactly(double *restrict flows, double *restrict wholes,
                                 double *restrict fractions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double flow = flows[i], whole = flow + WHOLE_ROUNDER - WHOLE_ROUNDER;
        wholes[i] += whole;
        fractions[i] += flow - whole + FRACTION_ROUNDER - FRACTION_ROUNDER;
        flows[i] = 0;
    }
}

/* Remembers a stop, since the request may be withdrawn. */
static bool is_stopped(shared_block *shared)
{
    if (shared->progress && cot_stop_requested())
        shared->stopped = true;
    return shared->stopped;
}

static void take_portions(void *context, uint32_t rank)
{
    shared_block *shared = context;
    cot_solver *solver = shared->team->tools[rank];
    solver->has_sums = false;
    while (!shared->overflown && !is_stopped(shared)) {
        const uint32_t first = atomic_fetch_add(&shared->next_source, shared->portion_size);
        if (first >= shared->layout->source_count)
            break;
        if (!solver->has_sums) {
            clear(solver->flows, shared->flow_count);
            clear(solver->wholes, shared->flow_count);
            clear(solver->fractions, shared->flow_count);
            solver->has_sums = true;
        }
        solve_portion(shared, solver, first);
        add_exactly(solver->flows, solver->wholes, solver->fractions, shared->flow_count);
        if (shared->progress)
            cot_progress_advance(
                shared->progress,
                shared->work_per_source *
                    COT_MIN(shared->portion_size, shared->layout->source_count - first));
    }
}

/* Each member joins everyone's sums for a slice of the flows, into the leader's buffer. */
static void join_sums(void *context, uint32_t rank)
{
    const shared_block *shared = context;
    const cot_team *team = shared->team;
    double *flows = ((cot_solver *)team->tools[0])->flows;
    const size_t first = shared->flow_count * rank / team->size;
    const size_t end = shared->flow_count * (rank + 1) / team->size;
    cot_solver *total = NULL;
    for (uint32_t member = 0; member < team->size; member++) {
        cot_solver *solver = team->tools[member];
        if (!solver->has_sums)
            continue;
        for (size_t i = first; total && i < end; i++) {
            total->wholes[i] += solver->wholes[i];
            total->fractions[i] += solver->fractions[i];
        }
        total = total ? total : solver;
    }
    for (size_t i = first; total && i < end; i++)
        flows[i] = total->wholes[i] + total->fractions[i];
}

/* In a bridge, a triangle or any other clique, an edge serves only its own two ends. */
static void solve_clique(const cot_block *block, double *edge_flows, double *vertex_flows)
{
    const uint32_t *targets = block->targets, *sources = block->sources ? block->sources : targets;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const uint32_t a = block->edges[e].source, b = block->edges[e].target;
        edge_flows[e] = (double)sources[a] * targets[b] + (double)sources[b] * targets[a];
    }
    if (vertex_flows)
        memset(vertex_flows, 0, block->vertex_count * sizeof *vertex_flows);
}

cot_status cot_solve_block(cot_team *team, const cot_block *block, double *edge_flows,
                           double *vertex_flows, cot_error *err)
{
    if (block->edge_count == (uint64_t)block->vertex_count * (block->vertex_count - 1) / 2) {
        solve_clique(block, edge_flows, vertex_flows);
        return COT_OK;
    }
    if (block->vertex_count > COT_KERNEL_MAX_VERTICES)
        return cot_fail(err, COT_ERR_LIMIT, "a biconnected block has %u vertices; the limit is %d",
                        block->vertex_count, COT_KERNEL_MAX_VERTICES);
    cot_solver *leader = team->tools[0];
    cot_layout *layout = &leader->layout;
    cot_layout_block(layout, block);

    const cot_kernel_graph *graph = &layout->graph;
    shared_block shared = {
        .team = team,
        .layout = layout,
        .progress = block->progress,
        .work_per_source =
            (uint64_t)block->vertex_count * block->edge_count / COT_MAX(layout->source_count, 1),
        .batch_size = graph->edge_count > WIDE_BATCH_EDGES ? COT_LANES : COT_BATCH_SIZE,
        .flow_count = (size_t)graph->edge_count + (vertex_flows ? graph->vertex_count : 0),
    };
    shared.portion_size =
        (layout->source_count / shared.batch_size / MOST_PORTIONS + 1) * shared.batch_size;
    if (layout->rearranged) {
        cot_group_sources(&leader->grouping, layout, shared.batch_size, &leader->kernel,
                          &leader->space);
        try_batch(leader, shared.batch_size);
    }
    if (layout->source_count <= shared.portion_size) {
        clear(leader->flows, shared.flow_count);
        solve_portion(&shared, leader, 0);
    } else {
        cot_team_share(team, take_portions, &shared);
        cot_team_share(team, join_sums, &shared);
    }
    if (is_stopped(&shared))
        return cot_fail(err, COT_INTERRUPTED, "stopped");
    if (shared.overflown)
        return cot_fail(err, COT_ERR_LIMIT,
                        "two vertices of one biconnected block are joined by more than 2^1920 "
                        "shortest paths, which is too many to count");
    cot_layout_restore(layout, block, leader->flows, leader->flows + graph->edge_count, edge_flows,
                       vertex_flows);
    return COT_OK;
}
