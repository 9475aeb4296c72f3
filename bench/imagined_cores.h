/* Replays a recorded job on more cores than the machine has, handing out work as libgomp does. */
#ifndef BENCH_IMAGINED_CORES_H
#define BENCH_IMAGINED_CORES_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_CORES = 1024 };

typedef struct {
    const char *name;
    double work, path, projected; /* in seconds; the path has unlimited cores */
} stage;

typedef struct strand strand;

typedef enum {
    END,
    SPAWN,
    AWAIT_CHILDREN, /* its core may help only with those */
    AWAIT_ALL,      /* at the end of a loop or a region */
    GO_ON,
} sequel;

/* A stretch of work, and what its strand does next. */
typedef struct step {
    double seconds;
    stage *stage;
    sequel then;
    strand *child;
    struct step *next;
} step;

/* The main thread, a task, or a chunk of a loop. The replay fills all but the first two fields. */
struct strand {
    step *first;
    strand *parent;
    step *at;
    strand *queued_next, *beneath; /* the second waits on the same core */
    strand *youngest, *elder;      /* among children, and among siblings */
    size_t unfinished_children;
    bool is_started;
};

/* Adds to each stage's path and projected time. */
void replay(strand *main_strand, size_t core_count);

#endif
