/* The default method's tuned constants. bench/quality.py varies each, and
 * docs/methods/accuracy.md gives the outcome. */
#ifndef COT_COMMUNITY_TUNING_H
#define COT_COMMUNITY_TUNING_H

/* clang-format off */
#define COT_TUNED_CONSTANTS(X) \
    /* An edge gains this multiple of the geometric mean of its own strength and its detours'. */ \
    X(detours, 1.25) \
    /* A vertex keeps this many backbone edges, over the focus. */ \
    X(backbone, 0.75) \
    /* A step of betweenness draws this many centres, and removes this many edges a vertex. */ \
    X(step_centres, 16) \
    X(step_share, 0.5) \
    /* The scale, or the size of network whose resolution is 1: at least this, */ \
    X(least_scale, 40) \
    /* this times the fourth root of a component's size, */ \
    X(scale, 8.5) \
    /* and this over the focus, since a few of hundreds of like ties would be mere noise. */ \
    X(scale_times_focus, 4) \
    /* Below this focus the scale outgrows the root of the size, up to the given multiple of it. */ \
    X(diffuse_focus, 0.19) \
    X(most_scale_per_root, 8) \
    /* A guest needs this share of an average member's pull, and of the strength that would pay \
     * for a move into the group. */ \
    X(guest_pull, 0.25) \
    X(guests_per_vertex, 0.2) \
    /* An edge counts for this much once a community holds both its ends. */ \
    X(explained_edge, 0.6) \
    /* A crossing community's members have this share of their weight outside their homes, */ \
    X(weight_away, 0.5) \
    /* or this, where the weights come from link scores and so hold little noise, */ \
    X(score_away, 0.2) \
    /* and it matches no other community better than this. */ \
    X(resemblance, 0.66) \
    /* Under link scores, it is set against all earlier crossing ones, with this bound. */ \
    X(near_copy, 0.75) \
    X(memberships_per_vertex, 1.57)
/* clang-format on */

#define COT_TUNING_FIELD(name, value) double name;
#define COT_TUNING_VALUE(name, value) (value),

typedef struct {
    COT_TUNED_CONSTANTS(COT_TUNING_FIELD)
} cot_tuning;

static inline cot_tuning cot_default_tuning(void)
{
    return (cot_tuning){COT_TUNED_CONSTANTS(COT_TUNING_VALUE)};
}

#endif
