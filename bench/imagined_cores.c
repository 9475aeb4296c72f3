#include "imagined_cores.h"

#include <math.h>

typedef struct {
    strand *top; /* running or waiting */
    bool is_busy;
    double free_at;
} core;

typedef struct {
    core cores[MOST_CORES];
    size_t core_count, unfinished;
    strand *first_queued, *last_queued;
    double now;
} machine;

/* Returns when the strand and all that it spawned have ended. */
static double measure_path(const strand *own, double now)
{
    double children_end = now;
    for (const step *s = own->first; s; s = s->next) {
        const double before = now;
        now += s->seconds;
        if (s->then == SPAWN)
            children_end = fmax(children_end, measure_path(s->child, now));
        else if (s->then != GO_ON)
            now = fmax(now, children_end);
        if (!own->parent)
            s->stage->path += now - before;
    }
    return now;
}

static void run(const machine *m, core *c, step *next)
{
    c->top->at = next;
    c->is_busy = true;
    c->free_at = m->now + next->seconds;
}

static void finish_step(machine *m, core *c)
{
    strand *own = c->top, *child = own->at->child;
    c->is_busy = false;
    if (own->at->then == END) {
        c->top = own->beneath;
        m->unfinished--;
        if (own->parent)
            own->parent->unfinished_children--;
    } else if (own->at->then == SPAWN) {
        *(m->first_queued ? &m->last_queued->queued_next : &m->first_queued) = child;
        m->last_queued = child;
        child->elder = own->youngest;
        own->youngest = child;
        own->unfinished_children++;
        m->unfinished++;
    }
}

static bool must_wait(const machine *m, const strand *own)
{
    return own->at->then == AWAIT_ALL ? m->unfinished > 1
                                      : own->at->then == AWAIT_CHILDREN && own->unfinished_children;
}

static void find_work(machine *m, core *c)
{
    strand *own = c->top;
    if (own && !must_wait(m, own)) {
        run(m, c, own->at->next);
        return;
    }
    while (m->first_queued && m->first_queued->is_started)
        m->first_queued = m->first_queued->queued_next;
    while (own && own->youngest && own->youngest->is_started)
        own->youngest = own->youngest->elder;
    strand *next = own && own->at->then == AWAIT_CHILDREN ? own->youngest : m->first_queued;
    if (!next)
        return;
    next->is_started = true;
    next->beneath = own;
    c->top = next;
    run(m, c, next->first);
}

void replay(strand *main_strand, size_t core_count)
{
    measure_path(main_strand, 0);
    machine m = {{{main_strand}}, core_count, 1};
    run(&m, m.cores, main_strand->first);
    while (m.unfinished > 0) {
        core *soonest = NULL;
        for (core *c = m.cores; c < m.cores + core_count; c++) {
            if (!c->is_busy)
                find_work(&m, c);
            if (c->is_busy && (!soonest || c->free_at < soonest->free_at))
                soonest = c;
        }
        if (!soonest)
            return;
        main_strand->at->stage->projected += soonest->free_at - m.now;
        m.now = soonest->free_at;
        finish_step(&m, soonest);
    }
}
